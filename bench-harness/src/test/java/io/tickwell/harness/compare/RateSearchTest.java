package io.tickwell.harness.compare;

import static io.tickwell.bench.workload.Workload.SUSTAINED;
import static io.tickwell.harness.compare.Contender.TICKWELL;
import static org.assertj.core.api.Assertions.assertThat;

import io.tickwell.bench.workload.Settings;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RateSearchTest {
  @ParameterizedTest
  @ValueSource(ints = {1_000, 1_300, 19_999, 20_000, 57_000, Settings.HIGHEST_RATE})
  void findsTheLimitToWithinATenth(int limit) throws Exception {
    assertThat(RateSearch.highest(holdsUpTo(limit)).figure())
        .isBetween((long) (limit / 1.1), (long) limit);
  }

  @Test
  void confirmsOrStepsDown() throws Exception {
    assertThat(RateSearch.confirm(10_000, holdsUpTo(10_000)).figure()).isEqualTo(10_000);
    assertThat(RateSearch.confirm(10_000, holdsUpTo(8_000)).figure()).isEqualTo(7_225);
  }

  @Test
  void givesNoFigureIfNoRateHolds() throws Exception {
    assertThat(RateSearch.highest(holdsUpTo(999)).fault()).isEqualTo("did not hold 1000/s");
    assertThat(RateSearch.confirm(5_000, holdsUpTo(999)).fault()).isEqualTo("did not hold 1000/s");
  }

  @Test
  void doesNotStepPastABrokenPromise() throws Exception {
    RateSearch.Attempt doublesWhenPressed =
        rate -> Outcomes.of(TICKWELL, SUSTAINED, rate, 500, rate > 30_000 ? 1 : 0);

    assertThat(RateSearch.highest(doublesWhenPressed).fault()).contains("1 doubled");
    assertThat(RateSearch.confirm(31_000, doublesWhenPressed).fault()).contains("1 doubled");
  }

  @Test
  void doesNotStepPastAFailedConfirmation() throws Exception {
    RateSearch.Attempt crashesWhenPressed =
        rate -> {
          Outcome held = holdsUpTo(rate).at(rate);
          return rate > 30_000 ? Outcome.failed(held.trial(), "out of memory") : held;
        };

    assertThat(RateSearch.confirm(31_000, crashesWhenPressed).fault()).contains("out of memory");
  }

  private static RateSearch.Attempt holdsUpTo(int limit) {
    return rate -> Outcomes.of(TICKWELL, SUSTAINED, rate, rate <= limit ? 9_999 : 10_000, 0);
  }
}
