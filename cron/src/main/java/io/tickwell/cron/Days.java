package io.tickwell.cron;

import java.text.ParseException;
import java.time.LocalDate;
import java.time.Month;
import java.time.YearMonth;
import java.time.ZoneOffset;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.TimeZone;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.quartz.CronExpression;

/**
 * The days that an expression picks in any month, as Quartz's calendar matches them.
 *
 * <p>They depend only on the month's shape: its length and the weekday that it starts on. So Quartz
 * is asked about one past month of each shape, from that month's start, and about one rule at a
 * time. That avoids its faults: it gives up 100 years after the system clock's year, misses {@code
 * 1W} when asked on the 2nd, and cannot put {@code L} or {@code #} in a list of weekdays.
 */
final class Days {
  private static final int SHAPES = 4 * 7;

  /** The calendar repeats every 28 years, so these hold every shape. */
  private static final YearMonth[] SAMPLES = new YearMonth[SHAPES];

  static {
    Stream.iterate(YearMonth.of(1972, 1), month -> month.plusMonths(1))
        .limit(28 * 12)
        .forEach(month -> SAMPLES[shape(month)] = month);
  }

  static final Days ALL =
      new Days(Stream.of(SAMPLES).mapToLong(month -> (2L << month.lengthOfMonth()) - 2).toArray());

  /** Bounded by the grammar, which has fewer than 200 rules. */
  private static final Map<String, Days> BY_RULE = new ConcurrentHashMap<>();

  /** Bit n stands for the nth day. */
  private final long[] byShape;

  private Days(long[] byShape) {
    this.byShape = byShape;
  }

  /** One rule in Quartz's syntax, such as {@code 15}, {@code 15W} or {@code L-2}. */
  static Days ofMonth(String rule) {
    return BY_RULE.computeIfAbsent("0 0 0 " + rule + " * ?", Days::askQuartz);
  }

  /** Sunday is 0. The suffix is empty, {@code L}, or such as {@code #2}. */
  static Days ofWeek(int day, String suffix) {
    return BY_RULE.computeIfAbsent("0 0 0 ? * " + (day + 1) + suffix, Days::askQuartz);
  }

  static Days anyOf(List<Days> choices) {
    long[] union = new long[SHAPES];
    for (Days choice : choices) {
      for (int shape = 0; shape < SHAPES; shape++) {
        union[shape] |= choice.byShape[shape];
      }
    }
    return new Days(union);
  }

  /** The first day of {@code month} that is picked and is not before {@code day}, or -1. */
  int atOrAfter(YearMonth month, int day) {
    long left = byShape[shape(month)] & (-1L << day);
    return left == 0 ? -1 : Long.numberOfTrailingZeros(left);
  }

  /** Whether a day of this month is picked in some year. Every month starts on every weekday. */
  boolean everIn(int month) {
    return IntStream.range(0, SHAPES)
        .filter(shape -> byShape[shape] != 0)
        .map(shape -> SAMPLES[shape].lengthOfMonth())
        .anyMatch(
            days -> days == Month.of(month).minLength() || days == Month.of(month).maxLength());
  }

  private static int shape(YearMonth month) {
    return (month.lengthOfMonth() - 28) * 7 + month.atDay(1).getDayOfWeek().getValue() - 1;
  }

  private static Days askQuartz(String expression) {
    try {
      CronExpression midnights = new CronExpression(expression);
      midnights.setTimeZone(TimeZone.getTimeZone(ZoneOffset.UTC));
      return new Days(Stream.of(SAMPLES).mapToLong(month -> matches(midnights, month)).toArray());
    } catch (ParseException e) {
      throw new IllegalStateException("Quartz refuses " + expression, e);
    }
  }

  private static long matches(CronExpression midnights, YearMonth month) {
    long days = 0;
    LocalDate day = after(midnights, month.atDay(1).minusDays(1));
    while (YearMonth.from(day).equals(month)) {
      days |= 1L << day.getDayOfMonth();
      day = after(midnights, day);
    }
    return days;
  }

  @SuppressWarnings("JavaUtilDate") // Quartz takes nothing else.
  private static LocalDate after(CronExpression midnights, LocalDate day) {
    Date lastSecond = Date.from(day.atTime(23, 59, 59).toInstant(ZoneOffset.UTC));
    LocalDate next =
        LocalDate.ofInstant(midnights.getTimeAfter(lastSecond).toInstant(), ZoneOffset.UTC);
    if (!next.isAfter(day)) {
      throw new IllegalStateException("Quartz goes back from " + day + " for " + midnights);
    }
    return next;
  }
}
