package io.tickwell.harness.compare;

import static java.util.Objects.requireNonNull;

import io.tickwell.bench.measure.Firings;
import io.tickwell.bench.workload.Result;
import io.tickwell.bench.workload.Workload;
import io.tickwell.cli.text.Figures;
import org.jspecify.annotations.Nullable;

/**
 * How a trial went. It has either a figure or a fault.
 *
 * @param figure microseconds for add-1 (p50) and late-* (p99), and else tasks a second
 */
record Outcome(
    Trial trial, @Nullable Long figure, @Nullable String fault, @Nullable Result result) {
  /** 95% of orders get a cancel, and a few of those may come too late. */
  private static final double LEAST_CANCELLED = 0.9;

  static Outcome failed(Trial trial, String reason) {
    return new Outcome(trial, null, "failed: " + reason, null);
  }

  static Outcome of(Trial trial, Result result) {
    if (!result.promisesKept()) {
      String counts = Figures.broken(requireNonNull(result.firings()));
      return new Outcome(trial, null, "broke a promise: " + counts, result);
    }
    if (result.tasks() == 0) {
      return new Outcome(trial, null, "failed: no task got past the warm-up", result);
    }
    if (trial.workload() == Workload.ORDERS) {
      Firings orders = requireNonNull(result.firings());
      if (orders.cancelled() < LEAST_CANCELLED * orders.added()) {
        String fault =
            "cancelled only %d of %d orders".formatted(orders.cancelled(), orders.added());
        return new Outcome(trial, null, fault, result);
      }
    }
    if (trial.workload() == Workload.SUSTAINED && p99(result) >= Workload.SUSTAINED_P99_MICROS) {
      return new Outcome(trial, null, "did not hold " + trial.settings().rate() + "/s", result);
    }
    long figure =
        switch (trial.workload()) {
          case ADD_1 -> requireNonNull(result.callLatency()).p50();
          case LATE_1K, LATE_10K -> p99(result);
          case ADD_BULK, ADD_64, BURST, ORDERS, SUSTAINED -> result.perSecond();
        };
    return new Outcome(trial, figure, null, result);
  }

  static String unit(Workload workload) {
    return switch (workload) {
      case ADD_1 -> "p50 us";
      case LATE_1K, LATE_10K -> "p99 us";
      case ADD_BULK, ADD_64, BURST, ORDERS, SUSTAINED -> "tasks/s";
    };
  }

  boolean brokeAPromise() {
    return result != null && !result.promisesKept();
  }

  /** Whether the run came to its end and kept the promises, whatever its speed. */
  boolean ranSoundly() {
    return result != null && result.promisesKept();
  }

  private static long p99(Result result) {
    return requireNonNull(result.firings()).lateness().p99();
  }
}
