package io.tickwell.harness.compare;

import io.tickwell.bench.measure.Firings;
import io.tickwell.bench.measure.Percentiles;
import io.tickwell.bench.workload.Result;
import io.tickwell.bench.workload.Settings;
import io.tickwell.bench.workload.Workload;
import java.time.Duration;

/** Outcomes of one-second runs. */
final class Outcomes {
  private Outcomes() {}

  static Outcome of(Contender system, Workload workload, int rate, long p99, int doubled) {
    Settings settings = new Settings(null, null, Duration.ZERO, rate, Duration.ofSeconds(1), 100);
    Percentiles micros = new Percentiles(rate, p99 / 2, p99, 2 * p99, 3 * p99);
    Firings firings = new Firings(rate, 0, rate, 0, doubled, 0, 0, micros);
    return Outcome.of(
        new Trial(system, workload, settings),
        new Result("q", rate, Duration.ofSeconds(1), micros, firings, null));
  }
}
