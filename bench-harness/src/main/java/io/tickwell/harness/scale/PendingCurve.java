package io.tickwell.harness.scale;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.base.Stopwatch;
import io.tickwell.bench.load.Senders;
import io.tickwell.bench.load.TaskSeries;
import io.tickwell.bench.workload.Bench;
import io.tickwell.bench.workload.Workload;
import io.tickwell.client.Task;
import io.tickwell.client.Tickwell;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** Fills one node, and measures it at a hundredth, a tenth and all of {@code count} tasks. */
record PendingCurve(int count, Duration duration) implements Scenario {
  private static final String NODE = "n1";
  private static final String QUEUE = "pending";
  private static final int STEPS = 10;
  private static final int MOST_BEFORE_A_KILL = 200_000;

  @Override
  public String title() {
    return "pending";
  }

  @Override
  public Duration timeLimit() {
    return ALLOWANCE.plus(duration.multipliedBy(6)).plusSeconds(count / SLOWEST_RATE);
  }

  @Override
  public void play(Path directory) throws Exception {
    Rig rig = Rig.start(title(), directory, 1);
    TaskSeries series = rig.series(QUEUE);
    for (int mark : List.of(count / 100, count / 10, count)) {
      fill(rig, series, mark);
      measure(rig, mark, "just after adding");
      Duration busy = rig.awaitRest(NODE);
      measure(rig, mark, "after %d s more of compaction".formatted(busy.toSeconds()));
      // The node has just had a rest. It is killed with a fresh log to replay.
      add(series, Math.min(mark / 10, MOST_BEFORE_A_KILL));
      rig.say("at %,d: peak RSS %,d MiB", mark, rig.peakRssMib());
      Duration outage = killAndRecover(rig, series.size());
      rig.say(
          "at %,d: took an add %.2f s after SIGKILL, with every task and a peak RSS of %,d MiB",
          mark, Rig.seconds(outage), rig.peakRssMib());
      // So that the next stretch is not charged with this client's reconnecting.
      add(series, 1);
    }
  }

  private void measure(Rig rig, int mark, String when) throws Exception {
    long bytes = rig.diskBytes(NODE);
    rig.say("at %,d, %s: %,d MiB on disk, %,d bytes a task", mark, when, bytes >> 20, bytes / mark);
    try (Tickwell other = rig.connect()) {
      Bench bench = new Bench(other, Rig.settings(null, duration));
      rig.say("at %,d, %s: late-1k %s", mark, when, Rig.lateness(bench.run(Workload.LATE_1K)));
    }
  }

  private void fill(Rig rig, TaskSeries series, int mark) throws IOException, InterruptedException {
    int from = series.size();
    Stopwatch stretch = Stopwatch.createStarted();
    for (int stepsLeft = STEPS; stepsLeft > 0; stepsLeft--) {
      Stopwatch step = Stopwatch.createStarted();
      int added = add(series, (mark - series.size()) / stepsLeft);
      rig.say(
          "  up to %,d: %,.0f adds/s, peak RSS %,d MiB",
          series.size(), added / Rig.seconds(step.elapsed()), rig.peakRssMib());
    }
    rig.say(
        "at %,d: %,.0f adds/s since %,d",
        mark, (mark - from) / Rig.seconds(stretch.elapsed()), from);
  }

  private int add(TaskSeries series, int tasks) throws InterruptedException {
    return new Senders(series, batch -> {})
        .addAtOnce(tasks, timeLimit(), number -> Rig.farFuture());
  }

  private static Duration killAndRecover(Rig rig, int pending)
      throws IOException, InterruptedException {
    Stopwatch stopwatch = Stopwatch.createStarted();
    rig.cluster().kill(NODE);
    rig.cluster().start(NODE);
    rig.cluster().awaitReady();
    try (Tickwell tickwell = rig.connect()) {
      tickwell.queue("after-a-kill").add(Task.withRandomId().in(Duration.ofDays(1)));
      Duration outage = stopwatch.elapsed();
      long found = tickwell.queue(QUEUE).stats().scheduled();
      checkState(found == pending, "%s tasks were added, and %s are pending", pending, found);
      return outage;
    }
  }
}
