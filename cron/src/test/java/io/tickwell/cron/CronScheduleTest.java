package io.tickwell.cron;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CronScheduleTest {
  /** The first rows are those that cron-utils, Spring or Quartz get wrong. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          0 0 30W * *       | 2027-01-01 | 2027-01-29 2027-03-30 2027-04-30 2027-05-31
          0 0 1 12-2 *      | 2027-01-15 | 2027-02-01 2027-12-01 2028-01-01 2028-02-01
          0 0 L-30 * *      | 2027-01-01 | 2027-03-01 2027-05-01 2027-07-01 2027-08-01
          0 0 * * 0         | 2027-01-01 | 2027-01-03 2027-01-10
          0 0 * * 7         | 2027-01-01 | 2027-01-03 2027-01-10
          0 0 * * 1         | 2027-01-01 | 2027-01-04 2027-01-11
          0 0 13 * FRI      | 2027-01-01 | 2027-01-08 2027-01-13 2027-01-15
          0 0 1W * *        | 2027-05-02 | 2027-05-03 2027-06-01
          0 0 2W * *        | 2027-05-02 | 2027-05-03 2027-06-02
          0 0 1 JAN-JUN/2 * | 2027-01-01 | 2027-03-01 2027-05-01 2028-01-01
          0 0 * * 5L,MON#1  | 2027-01-01 | 2027-01-04 2027-01-29 2027-02-01
          0 0 29 2 *        | 2095-01-01 | 2096-02-29 2104-02-29
          @yearly           | 3500-06-01 | 3501-01-01
          0 0 * 2 MON#5     | 2072-03-01 | 2112-02-29
          0 0 30 2 mon      | 2027-01-01 | 2027-02-01 2027-02-08
          0 0 LW * ?        | 2027-01-01 | 2027-01-29 2027-02-26 2027-03-31
          0 0 ? * fri-sun   | 2027-01-01 | 2027-01-02 2027-01-03 2027-01-08
          0 0 * * 6-7       | 2027-01-01 | 2027-01-02 2027-01-03 2027-01-09
          0 0 * * 0-7       | 2027-01-01 | 2027-01-02 2027-01-03 2027-01-04
          0 0 */1 * 1       | 2027-01-01 | 2027-01-04 2027-01-11
          0 0 */10 * 1      | 2027-01-12 | 2027-01-18 2027-01-21 2027-01-25
          0 0 20/5 * *      | 2027-01-21 | 2027-01-25 2027-01-30 2027-02-20
          @annually         | 2027-01-01 | 2028-01-01
          @monthly          | 2027-01-01 | 2027-02-01
          @weekly           | 2027-01-01 | 2027-01-03
          @Daily            | 2027-01-01 | 2027-01-02
          @midnight         | 1969-12-30 | 1969-12-31 1970-01-01
          """)
  void picksDays(String expression, LocalDate after, String days) {
    assertFires(
        CronSchedule.parse(expression, ""),
        after.atStartOfDay().toInstant(ZoneOffset.UTC),
        Stream.of(days.split(" ")).map(day -> Instant.parse(day + "T00:00:00Z")).toList());
  }

  /** Each row starts from its first time. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          30 2 * * *     | Europe/Paris        | 2027-03-28 | 00:00+01 03:00+02
          */20 2 * * *   | Europe/Paris        | 2027-03-28 | 00:00+01 03:00+02
          */30 * * * *   | Europe/Paris        | 2027-03-28 | 01:00+01 01:30+01 03:00+02 03:30+02
          30 * * * *     | Europe/Paris        | 2027-03-28 | 01:00+01 01:30+01 03:00+02 03:30+02
          30 2,9 * * *   | Europe/Paris        | 2027-10-31 | 00:00+02 02:30+02 09:30+01
          30 2,9 * * *   | Europe/Paris        | 2027-10-31 | 02:10+01 09:30+01
          0 */2 * * *    | Europe/Paris        | 2027-10-31 | 00:00+02 02:00+02 04:00+01
          @hourly        | Europe/Paris        | 2027-10-31 | 01:00+02 02:00+02 02:00+01 03:00+01
          0 1-3 * * *    | Europe/Paris        | 2027-10-31 | 01:00+02 02:00+02 02:00+01 03:00+01
          */30 2 * * *   | Europe/Paris        | 2027-10-31 | 02:00+02 02:30+02 02:00+01 02:30+01
          */15 * * * *   | Australia/Lord_Howe | 2027-04-04 | 01:30+11 01:45+11 01:30+10:30
          45 1,9 * * *   | Australia/Lord_Howe | 2027-04-04 | 01:45+11 09:45+10:30
          0 * * * *      | Pacific/Chatham     | 2027-04-04 | 03:00+13:45 03:00+12:45 04:00+12:45
          0 9 * * *      | Pacific/Apia        | 2011-12-31 | 00:00+15 00:00+14 09:00+14
          @daily         | America/Sao_Paulo   | 2017-10-15 | 00:00-02 01:00-02
          0 9 * * *      | +05:30              | 2027-01-01 | 00:00+05:30 09:00+05:30
          15,45 * * * * * | UTC                | 2027-01-01 | 00:00:14.999Z 00:00:15Z 00:00:45Z
          """)
  void followsTheZone(String expression, String zone, String day, String times) {
    List<Instant> instants =
        Stream.of(times.split(" "))
            .map(time -> OffsetDateTime.parse(day + "T" + time).toInstant())
            .toList();

    assertFires(
        CronSchedule.parse(expression, zone),
        instants.get(0),
        instants.subList(1, instants.size()));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          ""                    | but has 0
          * * * *               | but has 4
          0 0 0 * * ? 2030      | but has 7
          @reboot               | '@reboot' is none of @yearly
          60 * * * * *          | '60' as its second: a value is from 0 to 59
          5x * * * *            | '5X' as its minute
          1,,2 * * * *          | '' as its minute
          */0 * * * *           | a step is from 1 to 60
          */90 * * * *          | use an interval
          99999999999 * * * *   | as its minute
          ? * * * *             | '?' as its minute
          0 24 * * *            | '24' as its hour
          0 1-2-3 * * *         | '1-2-3' as its hour
          0 0 0 * *             | '0' as its day of the month
          0 0 32W * *           | from 1 to 31
          0 0 L-31 * *          | at most 30
          0 0 1 13 *            | or a name such as FEB
          0 0 1 JANUARY *       | 'JANUARY' as its month
          0 0 * * 8             | '8' as its day of the week
          0 0 * * L             | 'L' as its day of the week
          0 0 * * 1#6           | from 1 to 5
          0 0 30 2 *            | never fires
          0 0 31 4,6,9,11 *     | never fires
          0 0 30W 2 *           | never fires
          0 0 L-29 FEB *        | never fires
          """)
  void refusesAnExpression(String expression, String cause) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> CronSchedule.parse(expression, ""))
        .withMessageStartingWith("cron.expression ")
        .withMessageContaining(cause);
  }

  @Test
  void refusesALongExpression() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> CronSchedule.parse("1,".repeat(300) + "1 * * * *", ""))
        .withMessage("cron.expression is longer than 512 characters");
  }

  @Test
  void quotesOnlyAShortPrintablePartOfABadZone() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> CronSchedule.parse("@daily", "Mars\n" + "x".repeat(10_000)))
        .withMessageMatching("cron.zone 'Mars\\?x{32}\\.{3}' is not a time zone.*")
        .withNoCause();
  }

  @Test
  void endsBeforeTheYear9999AndOverflowsNowhere() {
    CronSchedule yearly = CronSchedule.parse("@yearly", "Europe/London");

    assertThat(yearly.next(Instant.parse("9998-01-01T00:00:00Z").toEpochMilli())).isEmpty();
    assertThat(yearly.next(Long.MAX_VALUE)).isEmpty();
    assertThat(yearly.next(Long.MIN_VALUE).orElseThrow()).isNegative();
  }

  @Test
  void parsesEachScheduleOnce() {
    assertThat(CronSchedule.parse("@daily", "Asia/Tokyo"))
        .isSameAs(CronSchedule.parse("@daily", "Asia/Tokyo"))
        .isNotSameAs(CronSchedule.parse("@daily", "Asia/Seoul"));
  }

  private static void assertFires(CronSchedule schedule, Instant after, List<Instant> expected) {
    assertThat(
            LongStream.iterate(after.toEpochMilli(), last -> schedule.next(last).orElseThrow())
                .skip(1)
                .limit(expected.size())
                .mapToObj(Instant::ofEpochMilli))
        .containsExactlyElementsOf(expected);
  }
}
