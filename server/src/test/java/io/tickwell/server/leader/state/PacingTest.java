package io.tickwell.server.leader.state;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class PacingTest {
  private static final long GAP = 20_000;

  @Test
  void aRunOfCallsIsSpacedOutOnlyWhileTasksFireAndOnlyOnceItIsLong() {
    assertThat(microsFor(100, GAP, true)).isEqualTo(100 * 1000);
    assertThat(microsFor(1000, GAP, true)).isBetween(850 * GAP, 1000 * GAP);
    assertThat(microsFor(1000, GAP, false)).isEqualTo(1000 * 1000);
    assertThat(microsFor(1000, 0, true)).isEqualTo(1000 * 1000);
  }

  @Test
  void waitsABoundedTimeForCallersThatWereJustAnswered() {
    Pacing pacing = new Pacing(0);
    pacing.sent(0);
    pacing.committed(1000, 10, 0);

    assertThat(pacing.sendAt(Urgency.CALL, 1)).isBetween(2000L, 4000L);
    assertThat(pacing.sendAt(Urgency.CALL, 10)).isLessThanOrEqualTo(1000);
    assertThat(pacing.sendAt(Urgency.FIRING, 1)).isLessThanOrEqualTo(1000);
  }

  /** One caller makes calls in turn, and each entry takes a millisecond. */
  private static long microsFor(int calls, long gap, boolean firing) {
    Pacing pacing = new Pacing(gap);
    long now = 0;
    for (int i = 0; i < calls; i++) {
      if (firing) {
        pacing.fired(now);
      }
      now = Math.max(now, pacing.sendAt(Urgency.CALL, 1));
      pacing.sent(now);
      now += 1000;
      pacing.committed(now, 1, 0);
    }
    return now;
  }
}
