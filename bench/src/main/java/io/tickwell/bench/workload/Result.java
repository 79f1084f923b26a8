package io.tickwell.bench.workload;

import io.tickwell.bench.measure.Firings;
import io.tickwell.bench.measure.PercentileCurve;
import io.tickwell.bench.measure.Percentiles;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * What one workload measured, warm-up left out.
 *
 * @param tasks tasks added, or fired if the workload fires them
 * @param elapsed the time that they took; for a burst, from the due time to the last confirmed ack
 * @param callLatency how long single adds took, if the workload makes them
 * @param firings the tally, if the workload fires its tasks
 * @param lateness the tally's lateness in more detail
 */
public record Result(
    String queue,
    long tasks,
    Duration elapsed,
    @Nullable Percentiles callLatency,
    @Nullable Firings firings,
    @Nullable PercentileCurve lateness) {
  public double seconds() {
    return elapsed.toNanos() / 1e9;
  }

  public long perSecond() {
    return Math.round(tasks / seconds());
  }

  public boolean promisesKept() {
    return firings == null || firings.promisesKept();
  }
}
