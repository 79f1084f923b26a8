package io.tickwell.it.history;

import static io.tickwell.it.history.SeriesChecker.Breach.OCCURRENCE_DOUBLED;
import static io.tickwell.it.history.SeriesChecker.Breach.OCCURRENCE_EARLY;
import static io.tickwell.it.history.SeriesChecker.Breach.OCCURRENCE_LOST;
import static io.tickwell.it.history.SeriesChecker.Breach.OFF_THE_GRID;
import static io.tickwell.it.history.SeriesChecker.Breach.OVERLAPPED;
import static io.tickwell.it.history.SeriesChecker.Breach.STALLED;
import static io.tickwell.it.history.SeriesChecker.Breach.WRONG_FIRING_ID;
import static org.assertj.core.api.Assertions.assertThat;

import io.tickwell.client.Missed;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** Made-up series, due every 100 µs from 1,000, that should reach 1,100. A run takes 10 µs. */
class SeriesCheckerTest {
  private static final Attempt FIRST = run("a", 1000, 1000);
  private static final Attempt FAILED = new Attempt("a", 1000, 1000, 1010, false);
  private static final Attempt SECOND = run("b", 1100, 1100);

  @Test
  void lateOccurrencesAndRetriesAreFine() {
    assertThat(check(Missed.ALL, run("b", 1100, 1510), FAILED, run("a", 1000, 1500))).isEmpty();
  }

  @Test
  void onlyAllMustFireEveryOccurrence() {
    assertThat(check(Missed.ALL, FIRST, run("c", 1200, 1200))).containsExactly(OCCURRENCE_LOST);
    assertThat(check(Missed.ALL, SECOND)).containsExactly(OCCURRENCE_LOST);
    assertThat(check(Missed.ONCE, FIRST, run("c", 1200, 1200))).isEmpty();
  }

  @Test
  void aFailedOccurrenceMustBeRetried() {
    assertThat(check(Missed.SKIP, FAILED, SECOND)).containsExactly(OCCURRENCE_LOST);
  }

  @Test
  void aFinishedOccurrenceCannotComeAgain() {
    assertThat(check(Missed.ONCE, FIRST, run("a", 1000, 1050), SECOND))
        .containsExactly(OCCURRENCE_DOUBLED);
    assertThat(check(Missed.ONCE, FIRST, SECOND, run("a", 1000, 1150)))
        .containsExactly(OCCURRENCE_DOUBLED);
  }

  @Test
  void anOccurrenceWaitsForItsTimeAndForTheOneBefore() {
    assertThat(check(Missed.ALL, FIRST, run("b", 1100, 1099))).containsExactly(OCCURRENCE_EARLY);
    assertThat(check(Missed.ALL, run("a", 1000, 1091), SECOND)).containsExactly(OVERLAPPED);
  }

  @Test
  void dueTimesCannotDrift() {
    assertThat(check(Missed.ONCE, FIRST, run("b", 1101, 1101))).containsExactly(OFF_THE_GRID);
  }

  @Test
  void anOccurrenceHasOneFiringIdOfItsOwn() {
    assertThat(check(Missed.ALL, FIRST, run("a", 1100, 1100))).containsExactly(WRONG_FIRING_ID);
    assertThat(check(Missed.ALL, FAILED, run("x", 1000, 1050), SECOND))
        .containsExactly(WRONG_FIRING_ID);
  }

  @Test
  void aSeriesCannotStop() {
    assertThat(check(Missed.SKIP, FIRST)).containsExactly(STALLED);
  }

  private static Set<SeriesChecker.Breach> check(Missed missed, Attempt... attempts) {
    var series = new SeriesChecker.Series("series", 1000, 100, missed, List.of(attempts));
    return SeriesChecker.check(List.of(series), 1100).keySet();
  }

  private static Attempt run(String firingId, long due, long start) {
    return new Attempt(firingId, due, start, start + 10, true);
  }
}
