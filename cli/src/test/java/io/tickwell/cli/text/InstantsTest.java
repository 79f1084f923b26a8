package io.tickwell.cli.text;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Instant;
import java.time.ZonedDateTime;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class InstantsTest {
  private static final ZonedDateTime NOW =
      ZonedDateTime.parse("2030-01-10T12:00+01:00[Europe/Paris]");

  @ParameterizedTest
  @CsvSource({
    "now, 2030-01-10T11:00:00Z",
    "2030-01-31T09:00:00Z, 2030-01-31T09:00:00Z",
    "2030-01-31t09:00:00.123456789z, 2030-01-31T09:00:00.123456789Z",
    "2030-01-31T09:00:00+05:30, 2030-01-31T03:30:00Z",
    "2030-01-31 09:00:00 -0800, 2030-01-31T17:00:00Z",
    "2030-01-31 09:00 UTC, 2030-01-31T09:00:00Z",
    "2030-01-31 09:00, 2030-01-31T08:00:00Z",
    "2030-07-31 09:00, 2030-07-31T07:00:00Z",
    "2030-01-31, 2030-01-30T23:00:00Z",
    "17:30, 2030-01-10T16:30:00Z",
    "9:00, 2030-01-11T08:00:00Z",
    "11:30Z, 2030-01-10T11:30:00Z",
    "today 9:00, 2030-01-10T08:00:00Z",
    "Tomorrow 9:00, 2030-01-11T08:00:00Z",
    "@1900000000, 2030-03-17T17:46:40Z"
  })
  void readsWhatPeopleType(String typed, Instant expected) {
    assertThat(Instants.parse(typed, NOW)).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource({
    "'', write it like",
    "1900000000, @UNIX_SECONDS",
    "01/02/2030, write it like",
    "2030-02-30, FEBRUARY 30",
    "25:00, HourOfDay",
    "9:00+25:00, offset",
    "2030-03-31 02:30, clocks in Europe/Paris skip",
    "2030-10-27 02:30, twice; add an offset"
  })
  void refusesToGuess(String typed, String cause) {
    assertThatThrownBy(() -> Instants.parse(typed, NOW))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining(cause);
  }

  @Test
  void showsHowFarATimeIsFromNow() {
    Instant now = NOW.toInstant();
    assertThat(Instants.format(now.plusSeconds(90), now))
        .isEqualTo("2030-01-10T11:01:30Z (in 1m30s)");
    assertThat(Instants.format(now.minusSeconds(5), now))
        .isEqualTo("2030-01-10T10:59:55Z (5s ago)");
  }
}
