package io.tickwell.cli.text;

import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import com.code_intelligence.jazzer.mutation.annotation.NotNull;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZonedDateTime;
import org.junit.jupiter.params.provider.ValueSource;

/** Whatever is typed is read, or refused with the exception that the command shows as one line. */
class TimesFuzzTest {
  private static final ZonedDateTime NOW =
      ZonedDateTime.parse("2030-03-30T12:00+01:00[Europe/Berlin]");

  @ValueSource(
      strings = {
        "30m",
        "1h30m",
        "1.5 hours",
        "PT0.0001S",
        "P106751991167300D",
        "999999999999y",
        "-1s"
      })
  @FuzzTest(maxDuration = "15s")
  void durations(@NotNull String typed) {
    Duration span;
    try {
      span = Durations.parse(typed);
    } catch (IllegalArgumentException refusal) {
      assertThat(refusal).hasMessageContaining("duration");
      return;
    }
    assertThat(Durations.parse(span.toMillis() + "ms")).isEqualTo(span);
    assertThat(Durations.parse(Durations.format(span))).isBetween(span.dividedBy(2), span);
  }

  @ValueSource(
      strings = {
        "2030-01-31T09:00:00.5Z",
        "2030-02-30 09:00",
        "17:30+05:30",
        "tomorrow 2:30",
        "9:00 UTC",
        "@9999999999999999",
        "now"
      })
  @FuzzTest(maxDuration = "15s")
  void instants(@NotNull String typed) {
    Instant time;
    try {
      time = Instants.parse(typed, NOW);
    } catch (IllegalArgumentException refusal) {
      assertThat(refusal.getMessage()).containsAnyOf("is not a time", "clocks in");
      return;
    }
    int year = LocalDate.EPOCH.plusDays(time.getEpochSecond() / 86_400).getYear();
    if (year > 0 && year < 9999) {
      assertThat(Instants.parse(time.toString(), NOW)).isEqualTo(time);
    }
  }
}
