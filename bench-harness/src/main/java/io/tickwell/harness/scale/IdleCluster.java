package io.tickwell.harness.scale;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Maps;
import com.google.common.math.Quantiles;
import io.tickwell.harness.sandbox.Checkout;
import io.tickwell.harness.sandbox.Commands;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/** The time that new nodes take to be ready, their CPU with nothing to do, and a command's time. */
record IdleCluster(int nodes, Duration duration) implements Scenario {
  private static final int COMMANDS = 5;

  @Override
  public String title() {
    return nodes == 1 ? "1 idle node" : nodes + " idle nodes";
  }

  @Override
  public Duration timeLimit() {
    return ALLOWANCE.plus(duration.multipliedBy(2));
  }

  @Override
  public void play(Path directory) throws Exception {
    Stopwatch starting = Stopwatch.createStarted();
    Rig rig = Rig.start(title(), directory, nodes);
    rig.say("ready %.2f s after the launch", Rig.seconds(starting.elapsed()));

    // The start's compiling and balancing of leaders are not idleness.
    Thread.sleep(duration.toMillis() / 2);
    Map<String, Duration> before = Maps.toMap(rig.cluster().nodeIds(), rig::cpu);
    Stopwatch idle = Stopwatch.createStarted();
    Thread.sleep(duration.toMillis());
    before.forEach(
        (id, earlier) -> {
          double share = Rig.seconds(rig.cpu(id).minus(earlier)) / Rig.seconds(idle.elapsed());
          rig.say("%s uses %.1f%% of a core", id, 100 * share);
        });
    rig.say("peak RSS %,d MiB", rig.peakRssMib());

    List<Double> seconds = new ArrayList<>();
    for (int i = 0; i < COMMANDS; i++) {
      Stopwatch command = Stopwatch.createStarted();
      Commands.call(
          new ProcessBuilder(
                  Checkout.launcher().toString(),
                  "task",
                  "add",
                  "commands",
                  "--in=1h",
                  "--server=" + rig.cluster().addresses())
              .redirectOutput(Redirect.DISCARD));
      seconds.add(Rig.seconds(command.elapsed()));
    }
    rig.say(
        "tickwell task add takes %.2f s at the median of %d, and %.2f s at most",
        Quantiles.median().compute(seconds), COMMANDS, Collections.max(seconds));
  }
}
