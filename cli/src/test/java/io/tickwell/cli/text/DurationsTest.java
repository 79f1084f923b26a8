package io.tickwell.cli.text;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DurationsTest {
  @ParameterizedTest
  @CsvSource({
    "0, PT0S",
    "500ms, PT0.5S",
    "30s, PT30S",
    "30m, PT30M",
    "1h30m, PT1H30M",
    "1h 30m, PT1H30M",
    "1.5 hours, PT1H30M",
    "2d, PT48H",
    "1w, PT168H",
    "1y, PT8760H",
    "PT30M, PT30M",
    "0.1ms, PT0.001S",
    "PT0.0001S, PT0.001S"
  })
  void readsWhatPeopleTypeAndNeverRoundsDown(String typed, Duration expected) {
    assertThat(Durations.parse(typed)).isEqualTo(expected);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "30", "1h30", "m", "1M", "3 months", "1e3s", "1.s", "5s!", "Pause"})
  void refusesToGuess(String typed) {
    assertThatThrownBy(() -> Durations.parse(typed)).hasMessageContaining("is not a duration");
  }

  @ParameterizedTest
  @CsvSource({
    "-5m, negative",
    "PT-5M, negative",
    "99999999999999999999y, too long",
    "PT9223372036854775807S, too long"
  })
  void namesTheCause(String typed, String cause) {
    assertThatThrownBy(() -> Durations.parse(typed))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining(cause);
  }

  @ParameterizedTest
  @CsvSource({
    "PT0S, 0s",
    "PT0.007S, 7ms",
    "PT1.5S, 1s500ms",
    "PT29M59.9S, 29m59s",
    "PT1H0M5S, 1h",
    "PT24H, 1d",
    "PT50H, 2d2h"
  })
  void showsTheTwoLargestUnits(Duration span, String expected) {
    assertThat(Durations.format(span)).isEqualTo(expected);
  }
}
