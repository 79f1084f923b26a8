package io.tickwell.cron;

import com.google.common.base.Splitter;
import java.util.BitSet;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The fields of an expression, and the syntax that they share: lists, ranges, steps and names. */
enum Field {
  SECOND("second", 0, 59, ""),
  MINUTE("minute", 0, 59, ""),
  HOUR("hour", 0, 23, ""),
  DAY_OF_MONTH("day of the month", 1, 31, ""),
  MONTH("month", 1, 12, "JAN FEB MAR APR MAY JUN JUL AUG SEP OCT NOV DEC"),
  DAY_OF_WEEK("day of the week", 0, 7, "SUN MON TUE WED THU FRI SAT");

  /** What one item of a list stands for. */
  record Term(BitSet values, int step) {
    boolean repeats() {
      return values.cardinality() > 1;
    }
  }

  private static final Pattern TERM =
      Pattern.compile("(?:\\*|(?<from>\\w+)(?:-(?<to>\\w+))?)(?:/(?<step>\\d{1,9}))?");
  private static final Pattern NUMBER = Pattern.compile("\\d{1,9}");

  private final String label;
  private final int min;
  private final int max;
  private final String names;

  Field(String label, int min, int max, String names) {
    this.label = label;
    this.min = min;
    this.max = max;
    this.names = names;
  }

  static List<String> items(String list) {
    return Splitter.on(',').splitToList(list);
  }

  List<Term> terms(String list) {
    return items(list).stream().map(this::term).toList();
  }

  /** A range whose end is below its start wraps around. */
  Term term(String item) {
    Matcher parts = TERM.matcher(item);
    if (!parts.matches()) {
      throw refuse(item, "write a value, a range such as 1-5, * or a step such as */2");
    }
    String from = parts.group("from");
    String to = parts.group("to");
    String stepText = parts.group("step");
    int step = stepText == null ? 1 : Integer.parseInt(stepText);
    if (step < 1 || step > cycle()) {
      throw refuse(item, "a step is from 1 to " + cycle() + "; for a longer one use an interval");
    }
    int first = from == null ? min : value(from);
    int span = 0;
    if (to != null) {
      int distance = value(to) - first;
      span = distance >= 0 ? distance : Math.floorMod(distance, cycle());
    } else if (from == null || stepText != null) {
      span = min + cycle() - 1 - wrap(first);
    }
    BitSet values = new BitSet();
    for (int i = 0; i <= span; i += step) {
      values.set(wrap(first + i));
    }
    return new Term(values, step);
  }

  int value(String text) {
    int value =
        NUMBER.matcher(text).matches() ? Integer.parseInt(text) : min + names().indexOf(text);
    if (value < min || value > max) {
      String named = names.isEmpty() ? "" : ", or a name such as " + names().get(1);
      throw refuse(text, "a value is from " + min + " to " + max + named);
    }
    return value;
  }

  int wrap(int value) {
    return min + (value - min) % cycle();
  }

  /** How many distinct values there are. Sunday is both 0 and 7. */
  int cycle() {
    return this == DAY_OF_WEEK ? 7 : max - min + 1;
  }

  IllegalArgumentException refuse(String text, String advice) {
    return Refusals.expression("has " + Refusals.quote(text) + " as its " + label + ": " + advice);
  }

  private List<String> names() {
    return Splitter.on(' ').omitEmptyStrings().splitToList(names);
  }
}
