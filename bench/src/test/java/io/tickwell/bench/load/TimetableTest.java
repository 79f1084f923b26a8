package io.tickwell.bench.load;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class TimetableTest {
  private final Timetable timetable = new Timetable(5_000, 30, 100);

  @Test
  void handsOutNoTaskBeforeItsTurn() {
    assertThat(timetable.take(5_019, 500)).isEqualTo(new Batch(0, 2));
    assertThat(timetable.millisToNextTurn(5_019)).isEqualTo(1);
    assertThat(timetable.take(5_020, 500)).isEqualTo(new Batch(2, 3));
  }

  @Test
  void catchesUpInBoundedBatchesWithoutMovingTheTurns() {
    assertThat(timetable.take(9_000, 20)).isEqualTo(new Batch(0, 20));
    assertThat(timetable.take(9_000, 20)).isEqualTo(new Batch(20, 30));
    assertThat(timetable.take(9_000, 20).numbers()).isEmpty();
    assertThat(timetable.turnMillis(29)).isEqualTo(5_290);
  }
}
