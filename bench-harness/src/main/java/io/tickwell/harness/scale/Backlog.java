package io.tickwell.harness.scale;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.base.Stopwatch;
import io.tickwell.bench.load.Receiver;
import io.tickwell.bench.load.Senders;
import io.tickwell.bench.load.TaskSeries;
import io.tickwell.bench.measure.Tally;
import io.tickwell.bench.workload.Bench;
import io.tickwell.bench.workload.Result;
import io.tickwell.bench.workload.Settings;
import io.tickwell.bench.workload.Workload;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.FutureTask;
import org.jspecify.annotations.Nullable;

/**
 * Very many due tasks in one queue, and late-1k in another from a second client.
 *
 * @param lead if given, all fall due this long after loading starts, with a worker waiting; if not,
 *     each is due as it is added, and the worker comes later
 */
record Backlog(int count, int nodes, @Nullable Duration lead, Duration duration)
    implements Scenario {
  /** From the start of late-1k to the due time of its first measured task. */
  private static final Duration RUN_UP = Settings.STANDARD_WARM_UP.plusSeconds(1);

  @Override
  public String title() {
    return lead == null ? "overdue" : "spike";
  }

  @Override
  public Duration timeLimit() {
    return ALLOWANCE.plus(lead == null ? duration : lead).plusSeconds(2L * count / SLOWEST_RATE);
  }

  @Override
  public void play(Path directory) throws Exception {
    Rig rig = Rig.start(title(), directory, nodes);
    TaskSeries series = rig.series(title());
    Tally tally = new Tally(0);
    Bench other = new Bench(rig.connect(), Rig.settings(null, duration));
    Senders senders = Senders.tallied(series, tally);
    Stopwatch loading = Stopwatch.createStarted();
    if (lead == null) {
      senders.addAtOnce(count, timeLimit(), number -> System.currentTimeMillis());
      loaded(rig, loading);
      rig.say(
          "another queue, with no worker on this one: %s",
          Rig.lateness(other.run(Workload.LATE_1K)));
      rig.say("peak RSS with no worker %,d MiB", rig.peakRssMib());
      long start = System.currentTimeMillis() + RUN_UP.toMillis();
      drain(rig, series, tally, other, start, start);
    } else {
      long due = senders.addBurst(count, lead);
      loaded(rig, loading);
      sleepUntil(due - RUN_UP.toMillis());
      drain(rig, series, tally, other, 0, due);
    }
  }

  private void loaded(Rig rig, Stopwatch loading) throws Exception {
    double rate = count / Rig.seconds(loading.elapsed());
    rig.say("added %,d at %,.0f/s, peak RSS %,d MiB", count, rate, rig.peakRssMib());
  }

  private void drain(
      Rig rig, TaskSeries series, Tally tally, Bench other, long attachMillis, long startMillis)
      throws Exception {
    FutureTask<Boolean> draining =
        new FutureTask<>(
            () -> {
              sleepUntil(attachMillis);
              try (Receiver receiver = new Receiver(series, tally)) {
                receiver.awaitFirings();
              }
              return tally.isSettled();
            });
    new Thread(draining, "drain").start();
    Result beside = other.latenessWhile(() -> !draining.isDone());
    boolean settled = draining.get();
    Rig.kept(tally.firings());
    checkState(settled, "every task ran, but not every ack was confirmed");
    double seconds = (tally.lastAckMicros() / 1e3 - startMillis) / 1e3;
    rig.say("delivered and acked in %.1f s, %,.0f/s", seconds, count / seconds);
    rig.say("another queue meanwhile: %s", Rig.lateness(beside));
    rig.say("peak RSS %,d MiB", rig.peakRssMib());
  }

  private static void sleepUntil(long millis) throws InterruptedException {
    Thread.sleep(Math.max(0, millis - System.currentTimeMillis()));
  }
}
