package io.tickwell.harness.scale;

import io.tickwell.bench.workload.Bench;
import io.tickwell.bench.workload.Workload;
import java.nio.file.Path;
import java.time.Duration;

/** The baseline of the {@link PendingCurve}: the standard workloads on one new node. */
record EmptyNode(int count, Duration duration) implements Scenario {
  @Override
  public String title() {
    return "empty node";
  }

  @Override
  public Duration timeLimit() {
    return ALLOWANCE.plus(duration);
  }

  @Override
  public void play(Path directory) throws Exception {
    Rig rig = Rig.start(title(), directory, 1);
    Bench late = new Bench(rig.connect(), Rig.settings(null, duration));
    rig.say("late-1k %s", Rig.lateness(late.run(Workload.LATE_1K)));
    rig.say("peak RSS %,d MiB", rig.peakRssMib());
    Bench bulk = new Bench(rig.connect(), Rig.settings(count, null));
    rig.say("add-bulk %,d tasks/s", bulk.run(Workload.ADD_BULK).perSecond());
  }
}
