package io.tickwell.harness.compare;

import io.tickwell.bench.workload.Settings;
import java.io.IOException;

/** Looks for the highest rate that a system holds. A broken promise ends any search. */
final class RateSearch {
  static final int LOWEST_RATE = 1_000;

  private static final int FIRST_RATE = 20_000;
  private static final double PRECISION = 1.1;
  private static final double STEP_DOWN = 0.85;

  /** Tries one rate. The outcome has a figure if the rate held. */
  @FunctionalInterface
  interface Attempt {
    Outcome at(int rate) throws IOException, InterruptedException;
  }

  private RateSearch() {}

  /** Doubles or halves, then bisects to within 10%. Returns the best trial, or the last fault. */
  static Outcome highest(Attempt attempt) throws IOException, InterruptedException {
    Outcome best = null;
    int held = 0;
    int missed = 0;
    int rate = FIRST_RATE;
    while (true) {
      Outcome outcome = attempt.at(rate);
      if (outcome.brokeAPromise()) {
        return outcome;
      }
      if (outcome.figure() == null) {
        missed = rate;
      } else {
        held = rate;
        best = outcome;
      }
      if (best == null) {
        if (rate == LOWEST_RATE) {
          return outcome;
        }
        rate = Math.max(LOWEST_RATE, rate / 2);
      } else if (held == Settings.HIGHEST_RATE || (missed > 0 && missed <= held * PRECISION)) {
        return best;
      } else {
        rate = missed == 0 ? Math.min(Settings.HIGHEST_RATE, 2 * rate) : (held + missed) / 2;
      }
    }
  }

  /**
   * Lowers the rate by 15% at a time until it holds. Returns that trial, or the last fault. Only
   * lateness earns another try: a crash or a full disk must not pass for a limit of speed.
   */
  static Outcome confirm(int firstRate, Attempt attempt) throws IOException, InterruptedException {
    for (int rate = firstRate; ; rate = Math.max(LOWEST_RATE, (int) (rate * STEP_DOWN))) {
      Outcome outcome = attempt.at(rate);
      if (outcome.figure() != null || !outcome.ranSoundly() || rate <= LOWEST_RATE) {
        return outcome;
      }
    }
  }
}
