package io.tickwell.cron;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import io.tickwell.cron.Field.Term;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads an expression. Quartz's parser will not do: it numbers Sunday 1, refuses two restricted day
 * fields, and passes over mistakes such as {@code 5x} and {@code JAN-JUN/2} in silence.
 */
final class CronParser {
  private static final int MAX_CHARACTERS = 512;
  private static final Splitter FIELDS = Splitter.on(CharMatcher.whitespace()).omitEmptyStrings();
  private static final Set<String> ANY_DAY = Set.of("*", "?", "*/1");
  private static final Map<String, String> NAMED =
      Map.of(
          "@YEARLY", "0 0 1 1 *",
          "@ANNUALLY", "0 0 1 1 *",
          "@MONTHLY", "0 0 1 * *",
          "@WEEKLY", "0 0 * * 0",
          "@DAILY", "0 0 * * *",
          "@MIDNIGHT", "0 0 * * *",
          "@HOURLY", "0 * * * *");

  private static final Pattern FROM_LAST_DAY = Pattern.compile("L(?:-(\\d{1,9}))?(W?)");
  private static final Pattern NEAREST_WEEKDAY = Pattern.compile("(\\d+)W");
  private static final Pattern LAST_IN_MONTH = Pattern.compile("(\\d+|[A-Z]{3})L");
  private static final Pattern NTH_IN_MONTH = Pattern.compile("(\\w+)#(\\d{1,9})");

  private CronParser() {}

  static LocalPattern parse(String expression) {
    List<String> fields = sixFields(expression);
    List<Term> seconds = Field.SECOND.terms(fields.get(0));
    List<Term> minutes = Field.MINUTE.terms(fields.get(1));
    List<Term> hours = Field.HOUR.terms(fields.get(2));
    Days days = days(fields.get(3), fields.get(5));
    BitSet months = values(Field.MONTH.terms(fields.get(4)));
    if (months.stream().noneMatch(days::everIn)) {
      throw Refusals.expression("never fires: none of its months has such a day");
    }
    boolean firesInBothPasses = minutes.stream().anyMatch(Term::repeats) || isHourly(hours);
    return new LocalPattern(
        values(seconds), values(minutes), values(hours), days, months, firesInBothPasses);
  }

  private static List<String> sixFields(String expression) {
    if (expression.length() > MAX_CHARACTERS) {
      throw Refusals.expression("is longer than " + MAX_CHARACTERS + " characters");
    }
    String text = Ascii.toUpperCase(expression.strip());
    if (text.startsWith("@") && !NAMED.containsKey(text)) {
      throw Refusals.expression(
          Refusals.quote(expression)
              + " is none of @yearly, @annually, @monthly, @weekly, @daily, @midnight and @hourly");
    }
    List<String> fields = new ArrayList<>(FIELDS.splitToList(NAMED.getOrDefault(text, text)));
    if (fields.size() == 5) {
      fields.add(0, "0");
    }
    if (fields.size() != 6) {
      throw Refusals.expression(
          "needs 5 fields (minute, hour, day of the month, month, day of the week), or 6 with"
              + " seconds first, but has "
              + fields.size());
    }
    return fields;
  }

  private static boolean isHourly(List<Term> hours) {
    return values(hours).cardinality() == Field.HOUR.cycle()
        || hours.stream().anyMatch(term -> term.repeats() && term.step() == 1);
  }

  private static BitSet values(List<Term> terms) {
    BitSet values = new BitSet();
    terms.forEach(term -> values.or(term.values()));
    return values;
  }

  private static Days days(String ofMonth, String ofWeek) {
    List<Days> choices = new ArrayList<>();
    if (!ANY_DAY.contains(ofMonth)) {
      Field.items(ofMonth).forEach(item -> choices.add(daysOfMonth(item)));
    }
    if (!ANY_DAY.contains(ofWeek)) {
      Field.items(ofWeek).forEach(item -> choices.add(daysOfWeek(item)));
    }
    return choices.isEmpty() ? Days.ALL : Days.anyOf(choices);
  }

  private static Days daysOfMonth(String item) {
    Field field = Field.DAY_OF_MONTH;
    Matcher last = FROM_LAST_DAY.matcher(item);
    if (last.matches()) {
      int before = last.group(1) == null ? 0 : Integer.parseInt(last.group(1));
      if (before > 30) {
        throw field.refuse(item, "the number after L- is at most 30");
      }
      return Days.ofMonth("L-" + before + last.group(2));
    }
    Matcher nearest = NEAREST_WEEKDAY.matcher(item);
    if (nearest.matches()) {
      return Days.ofMonth(field.value(nearest.group(1)) + "W");
    }
    return Days.anyOf(
        field.term(item).values().stream().mapToObj(Integer::toString).map(Days::ofMonth).toList());
  }

  private static Days daysOfWeek(String item) {
    Field field = Field.DAY_OF_WEEK;
    Matcher last = LAST_IN_MONTH.matcher(item);
    if (last.matches()) {
      return Days.ofWeek(field.wrap(field.value(last.group(1))), "L");
    }
    Matcher nth = NTH_IN_MONTH.matcher(item);
    if (nth.matches()) {
      int week = Integer.parseInt(nth.group(2));
      if (week < 1 || week > 5) {
        throw field.refuse(item, "the number after # is from 1 to 5");
      }
      return Days.ofWeek(field.wrap(field.value(nth.group(1))), "#" + week);
    }
    return Days.anyOf(
        field.term(item).values().stream().mapToObj(day -> Days.ofWeek(day, "")).toList());
  }
}
