package io.tickwell.protocol;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class TimesTest {
  @Test
  void anyFractionOfAMillisecondRoundsUp() {
    assertThat(Times.millis(Times.timestamp(Instant.ofEpochSecond(5, 1)))).isEqualTo(5001);
    assertThat(Times.millis(Times.timestamp(Instant.ofEpochSecond(5, 2_000_000)))).isEqualTo(5002);
    assertThat(Times.millis(Times.toProto(Duration.ofNanos(999_999_999)))).isEqualTo(1000);
  }

  @Test
  void aDelayEndsNoEarlierThanItsLengthAfterNow() {
    assertThat(Times.millisAfter(7_000, Times.toProto(Duration.ofMillis(3)))).isEqualTo(10);
    assertThat(Times.millisAfter(7_001, Times.toProto(Duration.ofMillis(3)))).isEqualTo(11);
    assertThat(Times.millisAfter(7_500, Times.toProto(Duration.ofNanos(500_000)))).isEqualTo(8);
  }

  @Test
  void aNegativeSpanKeepsOneSign() {
    assertThat(Times.toProto(Duration.ofMillis(-1500)).getSeconds()).isEqualTo(-1);
    assertThat(Times.toProto(Duration.ofMillis(-1500)).getNanos()).isEqualTo(-500_000_000);
  }
}
