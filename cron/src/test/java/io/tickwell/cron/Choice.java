package io.tickwell.cron;

import static java.time.temporal.TemporalAdjusters.dayOfWeekInMonth;
import static java.time.temporal.TemporalAdjusters.lastInMonth;

import java.time.DayOfWeek;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** A field's text beside its meaning, which is worked out without the parser or Quartz. */
record Choice<T>(String text, Predicate<T> matches) {
  static <T> Choice<T> any() {
    return new Choice<>("*", value -> true);
  }

  static Choice<Integer> value(int value) {
    return new Choice<>("" + value, other -> other == value);
  }

  static Choice<Integer> every(int min, int step) {
    return new Choice<>("*/" + step, value -> (value - min) % step == 0);
  }

  static Choice<Integer> range(int min, int max, int from, int to, int step) {
    List<Integer> walked = new ArrayList<>(List.of(from));
    for (int value = from; value != to; ) {
      value = value == max ? min : value + 1;
      walked.add(value);
    }
    return new Choice<>(
        from + "-" + to + "/" + step,
        value -> walked.contains(value) && walked.indexOf(value) % step == 0);
  }

  /** Every rule of the day of the month that names one day. */
  static List<Choice<LocalDate>> daysOfMonth() {
    List<Choice<LocalDate>> rules = new ArrayList<>();
    for (int i = 0; i <= 30; i++) {
      int n = i;
      String last = n == 0 ? "L" : "L-" + n;
      rules.add(value(n + 1).of(LocalDate::getDayOfMonth));
      rules.add(new Choice<>(n + 1 + "W", day -> isNearestWeekday(day, n + 1)));
      rules.add(new Choice<>(last, day -> day.getDayOfMonth() == day.lengthOfMonth() - n));
      rules.add(new Choice<>(last + "W", day -> isNearestWeekday(day, day.lengthOfMonth() - n)));
    }
    return rules;
  }

  /** Every rule of the day of the week that names one weekday. */
  static List<Choice<LocalDate>> daysOfWeek() {
    List<Choice<LocalDate>> rules = new ArrayList<>();
    for (int number = 0; number <= 7; number++) {
      DayOfWeek weekday = DayOfWeek.SUNDAY.plus(number);
      for (String name : List.of("" + number, weekday.name().substring(0, 3))) {
        rules.add(new Choice<>(name, day -> day.getDayOfWeek() == weekday));
        rules.add(new Choice<>(name + "L", day -> day.with(lastInMonth(weekday)).equals(day)));
        for (int n : List.of(1, 2, 3, 4, 5)) {
          rules.add(
              new Choice<>(
                  name + "#" + n, day -> day.with(dayOfWeekInMonth(n, weekday)).equals(day)));
        }
      }
    }
    return rules;
  }

  boolean test(T value) {
    return matches.test(value);
  }

  Choice<T> or(Choice<T> other) {
    return new Choice<>(text + "," + other.text, matches.or(other.matches));
  }

  <U> Choice<U> of(Function<U, T> part) {
    return new Choice<>(text, whole -> test(part.apply(whole)));
  }

  @Override
  public String toString() {
    return text;
  }

  private static boolean isNearestWeekday(LocalDate day, int target) {
    return target >= 1
        && target <= day.lengthOfMonth()
        && Math.abs(day.getDayOfMonth() - target) <= 2
        && IntStream.rangeClosed(1, day.lengthOfMonth())
            .mapToObj(day::withDayOfMonth)
            .filter(other -> other.getDayOfWeek().getValue() <= 5)
            .min(Comparator.comparing(other -> Math.abs(other.getDayOfMonth() - target)))
            .orElseThrow()
            .equals(day);
  }
}
