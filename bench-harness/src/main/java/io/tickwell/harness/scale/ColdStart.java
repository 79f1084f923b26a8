package io.tickwell.harness.scale;

import com.google.common.base.Stopwatch;
import io.tickwell.bench.load.Receiver;
import io.tickwell.bench.load.Senders;
import io.tickwell.bench.load.TaskSeries;
import io.tickwell.bench.measure.Percentiles;
import io.tickwell.bench.measure.Tally;
import io.tickwell.cli.text.Figures;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.FutureTask;
import org.HdrHistogram.Histogram;

/**
 * The add rate, or the lateness at 1,000 tasks a second, in each 5 s from the nodes' being ready.
 */
record ColdStart(boolean firing, int nodes, Duration duration) implements Scenario {
  private static final int WINDOW_SECONDS = 5;
  private static final int RATE = 1_000;
  private static final int MOST_IN_A_WINDOW = 2_000_000;

  @Override
  public String title() {
    return firing ? "cold late-1k" : "cold add-bulk";
  }

  @Override
  public Duration timeLimit() {
    return ALLOWANCE.plus(duration);
  }

  @Override
  public void play(Path directory) throws Exception {
    Rig rig = Rig.start(title(), directory, nodes);
    TaskSeries series = rig.series("cold");
    if (firing) {
      fire(rig, series);
    } else {
      add(rig, series);
    }
  }

  private void add(Rig rig, TaskSeries series) throws InterruptedException {
    Senders senders = new Senders(series, batch -> {});
    for (int from = 0; from < duration.toSeconds(); from += WINDOW_SECONDS) {
      Stopwatch window = Stopwatch.createStarted();
      int added =
          senders.addAtOnce(
              MOST_IN_A_WINDOW, Duration.ofSeconds(WINDOW_SECONDS), number -> Rig.farFuture());
      rig.say(
          "%d-%d s: %,.0f tasks/s",
          from, from + WINDOW_SECONDS, added / Rig.seconds(window.elapsed()));
    }
  }

  private void fire(Rig rig, TaskSeries series) throws Exception {
    Tally tally = new Tally(0);
    try (Receiver receiver = new Receiver(series, tally)) {
      FutureTask<Boolean> load =
          new FutureTask<>(
              () -> {
                int count = Math.toIntExact(duration.toSeconds() * RATE);
                Senders.tallied(series, tally)
                    .addSteadily(count, RATE, Duration.ofSeconds(1), () -> true);
                return true;
              });
      new Thread(load, "load").start();
      List<Histogram> soFar = new ArrayList<>(List.of(tally.lateness()));
      for (int from = 0; from < duration.toSeconds(); from += WINDOW_SECONDS) {
        Thread.sleep(WINDOW_SECONDS * 1_000L);
        soFar.add(tally.lateness());
      }
      load.get();
      receiver.awaitFirings();
      Rig.kept(tally.firings());
      // Printed at the end, because the first formatting would delay the handlers.
      for (int i = 1; i < soFar.size(); i++) {
        Histogram window = soFar.get(i).copy();
        window.subtract(soFar.get(i - 1));
        rig.say(
            "%d-%d s: %s",
            (i - 1) * WINDOW_SECONDS, i * WINDOW_SECONDS, Figures.text(Percentiles.of(window)));
      }
    }
  }
}
