package io.tickwell.harness.scale;

import static java.util.Objects.requireNonNull;

import io.tickwell.bench.workload.Bench;
import io.tickwell.bench.workload.Result;
import io.tickwell.bench.workload.Settings;
import io.tickwell.bench.workload.Workload;
import io.tickwell.client.Tickwell;
import java.nio.file.Path;
import java.time.Duration;

/** late-1k, add-bulk and burst in one shape, one after another on the same nodes. */
record ShapeTrial(Shape shape, int count, int nodes, Duration duration) implements Scenario {
  /** Bounds the disk that large payloads take. */
  private static final int MOST_BYTES = 1 << 30;

  /** The burst has as many tasks as add-bulk took in this time, or half the count if fewer. */
  private static final int BURST_LOADING_SECONDS = 8;

  @Override
  public String title() {
    return shape.label();
  }

  @Override
  public Duration timeLimit() {
    return ALLOWANCE.plus(duration.multipliedBy(2));
  }

  @Override
  public void play(Path directory) throws Exception {
    Rig rig = Rig.start(title(), directory, nodes);
    Tickwell tickwell = rig.connect();
    int tasks = Math.min(count, MOST_BYTES / shape.payloadBytes());
    rig.say("late-1k %s", Rig.lateness(run(tickwell, Workload.LATE_1K, tasks, duration)));

    long addRate = run(tickwell, Workload.ADD_BULK, tasks, duration).perSecond();
    rig.say("add-bulk %,d tasks/s", addRate);

    int burstTasks = (int) Math.max(1, Math.min(tasks / 2, addRate * BURST_LOADING_SECONDS));
    // Loading is slower now that RocksDB compacts.
    Duration lead = Duration.ofSeconds(3 + 3L * burstTasks / Math.max(1, addRate));
    Result burst = run(tickwell, Workload.BURST, burstTasks, lead);
    Rig.kept(requireNonNull(burst.firings()));
    rig.say("burst of %,d at %,d tasks/s", burstTasks, burst.perSecond());
    rig.say("peak RSS %,d MiB", rig.peakRssMib());
  }

  /** The span is the workload's duration, or a burst's lead. */
  private Result run(Tickwell tickwell, Workload workload, int tasks, Duration span)
      throws Exception {
    Settings settings = Rig.settings(tasks, span, span, shape.payloadBytes());
    return new Bench(name -> new ShapedQueue(tickwell, name, shape), settings).run(workload);
  }
}
