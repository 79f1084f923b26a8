package io.tickwell.server.webhook;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RetryAfterTest {
  private static final long NOW = Instant.parse("2030-01-01T00:00:00Z").toEpochMilli();

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          120                            | PT2M
          0                              | PT1S
          9223372036854775807            | PT24H
          99999999999999999999999        | PT24H
          Tue, 01 Jan 2030 00:01:30 GMT  | PT90S
          Mon, 31 Dec 2029 00:00:00 GMT  | PT1S
          Fri, 31 Dec 9999 23:59:59 GMT  | PT24H
          -5                             |
          1.5                            |
          soon                           |
          ''                             |
          """)
  void secondsOrADateGiveAWaitOfASecondToADay(String value, Duration wait) {
    assertThat(RetryAfter.parse(value, NOW)).isEqualTo(Optional.ofNullable(wait));
  }
}
