package io.tickwell.server.leader.delivery;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RetryPolicyTest {
  private final Random random = new Random(1);

  @Test
  void theWaitDoublesFromASecondToAnHour() {
    assertThat(backoff(1)).isBetween(800L, 1000L);
    assertThat(backoff(5)).isBetween(12_800L, 16_000L);
    assertThat(backoff(5000)).isBetween(2_880_000L, 3_600_000L);
  }

  @Test
  void theDefaultAttemptsSpanAboutThreeDays() {
    long total =
        IntStream.range(1, RetryPolicy.DEFAULTS.getMaxAttempts()).mapToLong(this::backoff).sum();

    assertThat(Duration.ofMillis(total)).isBetween(Duration.ofHours(66), Duration.ofHours(78));
  }

  private long backoff(int failures) {
    return RetryPolicy.backoffMillis(RetryPolicy.DEFAULTS, failures, random);
  }
}
