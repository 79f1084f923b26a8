package io.tickwell.cron;

import static java.time.ZoneOffset.UTC;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.zone.ZoneOffsetTransition;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.ShrinkingMode;

/** Compares schedules with a walk over every day, minute or second. */
class BruteForceTest {
  private static final long MINUTE = 60_000;
  private static final long DAY = 1440 * MINUTE;
  private static final List<Choice<LocalDate>> OF_MONTH = Choice.daysOfMonth();
  private static final List<Choice<LocalDate>> OF_WEEK = Choice.daysOfWeek();

  @Example
  void everyDayRuleInEveryShapeOfMonth() {
    OF_MONTH.forEach(rule -> assertDays("0 0 " + rule + " * *", rule::test, 2072, 28));
    OF_WEEK.forEach(rule -> assertDays("0 0 * * " + rule, rule::test, 2072, 28));
  }

  @Property(seed = "1", tries = 200, shrinking = ShrinkingMode.OFF)
  void listsOfDaysAndMonths(@ForAll Random random) {
    Choice<LocalDate> ofMonth =
        pick(random, OF_MONTH).or(numbers(random, 1, 31).of(LocalDate::getDayOfMonth));
    Choice<LocalDate> ofWeek =
        pick(random, OF_WEEK)
            .or(numbers(random, 0, 6).of(day -> day.getDayOfWeek().getValue() % 7));
    Choice<LocalDate> months = numbers(random, 1, 12).of(LocalDate::getMonthValue);

    assertDays(
        "0 0 " + ofMonth + " " + months + " " + ofWeek,
        months.matches().and(ofMonth.matches().or(ofWeek.matches())),
        2000 + random.nextInt(400),
        3);
  }

  @Property(seed = "2", tries = 20, shrinking = ShrinkingMode.OFF)
  void timesOfDay(@ForAll Random random) {
    Choice<Integer> seconds = numbers(random, 0, 59);
    Choice<Integer> minutes = numbers(random, 0, 59);
    Choice<Integer> hours = numbers(random, 0, 23);
    List<Long> expected =
        IntStream.range(0, 2 * 86_400)
            .filter(s -> hours.test(s / 3600 % 24) && minutes.test(s / 60 % 60))
            .filter(s -> seconds.test(s % 60))
            .mapToObj(second -> second * 1000L)
            .toList();

    assertFires(seconds + " " + minutes + " " + hours + " * * *", "", 0, 2 * DAY, expected);
  }

  @Property(seed = "3", tries = 600, shrinking = ShrinkingMode.OFF)
  void aroundTransitions(@ForAll("zones") ZoneId zone, @ForAll Random random) {
    ZoneOffsetTransition change = pick(random, transitions(zone));
    int hour = change.getDateTimeBefore().minusMinutes(random.nextInt(-60, 60)).getHour();
    boolean everyFewMinutes = random.nextInt(3) == 0;
    boolean hourly = random.nextInt(3) == 0;
    Choice<Integer> minutes =
        everyFewMinutes
            ? Choice.every(0, random.nextInt(1, 46))
            : Choice.value(15 * random.nextInt(4)).or(Choice.value(random.nextInt(60)));
    Choice<Integer> hours =
        hourly
            ? pick(random, List.of(Choice.any(), Choice.range(0, 23, hour, (hour + 3) % 24, 1)))
            : pick(random, List.of(Choice.value(hour), Choice.every(0, random.nextInt(2, 7))));
    Choice<Integer> days =
        pick(
            random,
            List.of(Choice.any(), Choice.value(change.getDateTimeBefore().getDayOfMonth())));
    long start = change.toEpochSecond() * 1000 - DAY;
    long end = start + 3 * DAY;
    List<Long> expected =
        watchTheClock(
            zone,
            start,
            end,
            everyFewMinutes || hourly,
            time ->
                minutes.test(time.getMinute())
                    && hours.test(time.getHour())
                    && days.test(time.getDayOfMonth()));

    String expression = minutes + " " + hours + " " + days + " * *";
    assertFires(expression, zone.getId(), start, end, expected);
    // The answer must not depend on having been asked at the last occurrence.
    TreeSet<Long> all = new TreeSet<>(expected);
    for (int i = 0; i < 20; i++) {
      long after = start + DAY + random.nextInt(-8, 9) * 15 * MINUTE + random.nextInt(-1, 2);
      long next = CronSchedule.parse(expression, zone.getId()).next(after).orElseThrow();
      assertThat(next < end ? next : null).as(expression).isEqualTo(all.higher(after));
    }
  }

  @Property(seed = "4", tries = 1500, shrinking = ShrinkingMode.OFF)
  void anyTextFiresOrIsRefusedInOneShortLine(@ForAll Random random) {
    List<String> pieces =
        List.of("*,?,/,-,#,L,W,0,1,2,7,30,31,60,4294967297,MON,FEB,@, ,\n,\033,\u0663".split(","));
    List<String> fields = new ArrayList<>(List.of("0", "0", "30", "2", "*"));
    for (int field : random.ints(random.nextInt(1, 3), 0, 5).toArray()) {
      List<String> text =
          random.ints(random.nextInt(1, 4), 0, pieces.size()).mapToObj(pieces::get).toList();
      fields.set(field, String.join(random.nextInt(5) == 0 ? "," : "", text));
    }
    try {
      assertThat(CronSchedule.parse(String.join(" ", fields), "").next(0).orElseThrow())
          .isPositive();
    } catch (IllegalArgumentException e) {
      assertThat(e).hasMessageMatching("cron\\.expression [ -~]{10,200}");
    }
  }

  @Provide
  Arbitrary<ZoneId> zones() {
    return Arbitraries.of(
            "Australia/Lord_Howe", // Shifts by half an hour.
            "Pacific/Chatham", // Changes at 02:45.
            "Pacific/Apia", // Skipped a whole day.
            "America/Sao_Paulo", // Skips midnight, and goes back into yesterday.
            "Antarctica/Troll", // Shifts by two hours.
            "Antarctica/Casey", // Shifts by three.
            "America/Havana", // Shows midnight twice.
            "Europe/Dublin", // Its winter time is the exception.
            "America/St_Johns", // Changed at 00:01.
            "Africa/Casablanca", // Follows Ramadan.
            "America/Nuuk", // Changes late on Saturday.
            "America/New_York")
        .map(ZoneId::of);
  }

  /** Fires for each matching time that the clock reaches or passes for the first time. */
  private static List<Long> watchTheClock(
      ZoneId zone, long start, long end, boolean bothPasses, Predicate<LocalDateTime> matches) {
    List<Long> fired = new ArrayList<>();
    LocalDateTime highest = LocalDateTime.ofInstant(Instant.ofEpochMilli(start - MINUTE), zone);
    for (long now = start; now < end; now += MINUTE) {
      LocalDateTime shown = LocalDateTime.ofInstant(Instant.ofEpochMilli(now), zone);
      boolean fires = bothPasses && matches.test(shown);
      while (highest.isBefore(shown)) {
        highest = highest.plusMinutes(1);
        fires |= matches.test(highest);
      }
      if (fires) {
        fired.add(now);
      }
    }
    return fired;
  }

  private static List<ZoneOffsetTransition> transitions(ZoneId zone) {
    List<ZoneOffsetTransition> found = new ArrayList<>();
    ZoneOffsetTransition next =
        zone.getRules().nextTransition(Instant.parse("2009-01-01T00:00:00Z"));
    while (next != null && next.getDateTimeAfter().getYear() < 2045) {
      found.add(next);
      next = zone.getRules().nextTransition(next.getInstant());
    }
    return found;
  }

  private static void assertDays(
      String expression, Predicate<LocalDate> rule, int year, int years) {
    LocalDate first = LocalDate.of(year, 1, 1);
    LocalDate end = first.plusYears(years);
    List<Long> expected = first.datesUntil(end).filter(rule).map(BruteForceTest::millis).toList();
    assertFires(expression, "", millis(first), millis(end), expected);
  }

  private static void assertFires(
      String expression, String zone, long start, long end, List<Long> expected) {
    CronSchedule schedule = CronSchedule.parse(expression, zone);
    List<Long> fired =
        LongStream.iterate(start - 1, time -> time < end, time -> schedule.next(time).orElseThrow())
            .skip(1)
            .limit(expected.size() + 1L)
            .boxed()
            .toList();
    assertThat(fired).as("%s in %s from %s", expression, zone, start).isEqualTo(expected);
  }

  private static Choice<Integer> numbers(Random random, int min, int max) {
    int from = random.nextInt(min, max + 1);
    int to = random.nextInt(min, max + 1);
    int step = random.nextInt(1, 6);
    return switch (random.nextInt(5)) {
      case 0 -> Choice.value(from);
      case 1 -> Choice.every(min, step);
      case 2 -> new Choice<>(from + "/" + step, Choice.range(min, max, from, max, step).matches());
      case 3 -> Choice.range(min, max, from, to, step);
      default -> numbers(random, min, max).or(numbers(random, min, max));
    };
  }

  private static <T> T pick(Random random, List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  private static long millis(LocalDate day) {
    return day.atStartOfDay().toInstant(UTC).toEpochMilli();
  }
}
