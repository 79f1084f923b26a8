package io.tickwell.server.leader.state;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class PacingTest {
  private static final long GAP = 20_000;

  /** A shard that is firing, and has used up the entries that may go back to back. */
  private static Pacing busyAt(long now) {
    Pacing pacing = new Pacing(GAP);
    for (int i = 0; i < 200; i++) {
      pacing.sent(now);
      pacing.committed(now, 1, 0);
    }
    pacing.fired(now);
    return pacing;
  }

  @Test
  void aSmallCallWaitsForTheGapWhileTasksFire() {
    assertThat(busyAt(1_000_000).sendAt(Urgency.CALL, 1, 1)).isEqualTo(1_000_000 + GAP);
  }

  @Test
  void aBatchOrADueTaskDoesNotWait() {
    assertThat(busyAt(1_000_000).sendAt(Urgency.CALL, 1, 200)).isZero();
    assertThat(busyAt(1_000_000).sendAt(Urgency.FIRING, 0, 0)).isZero();
  }
}
