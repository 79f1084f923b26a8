package io.tickwell.bench.measure;

import static io.tickwell.client.CancelResult.Outcome.ALREADY_FINISHED;
import static io.tickwell.client.CancelResult.Outcome.ALREADY_FIRING;
import static io.tickwell.client.CancelResult.Outcome.CANCELLED;
import static io.tickwell.client.CancelResult.Outcome.NOT_FOUND;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class TallyTest {
  private final Tally tally = new Tally(1);

  @Test
  void settlesOnceEveryTaskHasRunAndIsAcked() {
    tally.fired(0, 1_000, 900_000);
    tally.added(0, 3);
    tally.cancelAnswered(2, CANCELLED);
    tally.acksConfirmed(1, 900_100);
    assertThat(tally.isSettled()).isFalse();
    tally.fired(1, 1_000, 1_250);
    assertThat(tally.isSettled()).isFalse();
    tally.acksConfirmed(1, 900_200);

    assertThat(tally.isSettled()).isTrue();
    Percentiles withoutWarmUp = new Percentiles(1, 250, 250, 250, 250);
    assertThat(tally.firings()).isEqualTo(new Firings(3, 1, 2, 0, 0, 0, 0, withoutWarmUp));
    assertThat(tally.firings().promisesKept()).isTrue();
  }

  @Test
  void countsATaskAsLostUnlessACancelExcusesIt() {
    tally.added(0, 5);
    tally.cancelAnswered(0, CANCELLED);
    tally.cancelAnswered(1, ALREADY_FIRING);
    tally.cancelAnswered(2, ALREADY_FINISHED);
    tally.cancelAnswered(3, NOT_FOUND);
    assertThat(broken().lost()).isEqualTo(3);
  }

  @Test
  void countsEveryRepeatEvenInTheWarmUp() {
    for (int run = 0; run < 3; run++) {
      tally.fired(0, 1_000, 1_000);
    }
    assertThat(broken().doubled()).isEqualTo(2);
  }

  @Test
  void countsOneMicrosecondAsEarly() {
    tally.fired(0, 1_000, 999);
    tally.fired(1, 1_000, 1_000);
    assertThat(broken().early()).isEqualTo(1);
  }

  @Test
  void countsAFiringOnEitherSideOfACancel() {
    tally.fired(0, 1_000, 1_000);
    tally.cancelAnswered(0, CANCELLED);
    tally.cancelAnswered(1, CANCELLED);
    tally.fired(1, 1_000, 1_000);
    tally.cancelAnswered(2, ALREADY_FIRING);
    tally.fired(2, 1_000, 1_000);
    assertThat(broken().firedAfterCancel()).isEqualTo(2);
  }

  @Test
  void countsLateTasksAfterTheWarmUp() {
    tally.fired(1, 0, 50_000);
    tally.measureFrom(3);
    assertThat(tally.laterThan(10_000)).isZero();
    tally.fired(2, 0, 50_000);
    tally.fired(3, 0, 9_900);
    tally.fired(4, 0, 10_000);
    tally.fired(5, 0, 50_000);
    assertThat(tally.laterThan(10_000)).isEqualTo(2);
  }

  private Firings broken() {
    assertThat(tally.firings().promisesKept()).isFalse();
    return tally.firings();
  }
}
