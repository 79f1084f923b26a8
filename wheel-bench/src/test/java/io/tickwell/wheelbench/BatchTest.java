package io.tickwell.wheelbench;

import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import org.junit.jupiter.api.Test;

class BatchTest {
  private final Batch batch = new Batch(2, 0, 10);

  @Test
  void aRepeatDoesNotMakeUpForALostTimer() {
    batch.expire(0);
    batch.expire(0);
    assertThatIllegalStateException()
        .isThrownBy(() -> batch.checkEachExpired(1))
        .withMessage("timer 0 expired 2 times, not 1");
  }

  @Test
  void noticesACancelledTimerThatExpires() {
    batch.checkEachExpired(0);
    batch.expire(1);
    assertThatIllegalStateException().isThrownBy(() -> batch.checkEachExpired(0));
  }

  @Test
  void noticesAnEarlyTimer() {
    assertThatIllegalStateException().isThrownBy(() -> batch.expire(0, 5, 4));
  }
}
