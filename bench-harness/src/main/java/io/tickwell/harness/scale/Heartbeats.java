package io.tickwell.harness.scale;

import static com.google.common.base.Preconditions.checkState;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Comparators;
import io.tickwell.bench.load.Threads;
import io.tickwell.cli.text.Figures;
import io.tickwell.client.AddResult;
import io.tickwell.client.IfExists;
import io.tickwell.client.QueueStats;
import io.tickwell.client.Task;
import io.tickwell.client.TaskQueue;
import io.tickwell.client.Worker;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;

/**
 * Devices put off their timeouts, round after round at full speed. After a third of the duration 1%
 * of them fall silent. The others go on to its end, and until the silent ones have fired.
 */
record Heartbeats(int count, int nodes, Duration timeout, Duration duration) implements Scenario {
  private static final int BATCH = 1000;
  private static final int SENDERS = 4;
  private static final int REPORTS = 12;

  /** A delay counts from cluster time, which may trail this machine's a little. */
  private static final Duration CLOCK_LAG = Duration.ofSeconds(1);

  /** How long past their timeout the silent devices have to fire. */
  private static final Duration PATIENCE = Duration.ofSeconds(30);

  /** Over three rounds at 100,000 extensions a second. */
  static Duration standardTimeout(int count) {
    return Duration.ofSeconds(5 + 30L * count / 1_000_000);
  }

  @Override
  public String title() {
    return "heartbeats";
  }

  @Override
  public Duration timeLimit() {
    return ALLOWANCE.plus(duration).plus(timeout).plusSeconds(count / SLOWEST_RATE);
  }

  @Override
  public void play(Path directory) throws Exception {
    new Run(Rig.start(title(), directory, nodes), this).play();
  }

  private static final class Run {
    private final Rig rig;
    private final Heartbeats plan;
    private final TaskQueue queue;
    private final Fleet fleet;
    private final int batches;
    private final AtomicLong turns = new AtomicLong();
    private final LongAdder extended = new LongAdder();
    private volatile boolean silence;

    Run(Rig rig, Heartbeats plan) {
      this.rig = rig;
      this.plan = plan;
      queue = rig.connect().queue(plan.title());
      fleet = new Fleet(plan.count);
      batches = (plan.count + BATCH - 1) / BATCH;
    }

    void play() throws Exception {
      Worker worker = queue.work(firing -> fleet.fired(firing.id(), System.currentTimeMillis()));
      worker.ready().get();
      Stopwatch loading = Stopwatch.createStarted();
      AtomicLong loaded = new AtomicLong();
      sendWhile(() -> loaded.getAndIncrement() < batches);
      rig.say(
          "added %,d devices in %.1f s, with a timeout of %.1f s; %s",
          plan.count, Rig.seconds(loading.elapsed()), Rig.seconds(plan.timeout), footprint());

      Stopwatch elapsed = Stopwatch.createStarted();
      FutureTask<Duration> beating =
          new FutureTask<>(
              () -> {
                sendWhile(() -> goesOn(elapsed.elapsed()));
                return elapsed.elapsed();
              });
      Thread sender = new Thread(beating, "heartbeats");
      sender.start();
      reportWhileAlive(sender, elapsed);
      double seconds = Rig.seconds(beating.get());

      worker.close();
      long lateness = fleet.worstLatenessMillis();
      QueueStats left = queue.stats();
      checkState(
          left.scheduled() == plan.count - fleet.silent() && left.firing() == 0,
          "the queue should hold just the live devices, but has %s",
          left);
      rig.say(
          "%,d extensions in %.1f s, %,.0f/s", extended.sum(), seconds, extended.sum() / seconds);
      rig.say(
          "exactly the %,d silent devices fired, once each, none early and at most %,d ms late",
          fleet.silent(), lateness);
    }

    private boolean goesOn(Duration elapsed) {
      Duration silenceAt = plan.duration.dividedBy(3);
      if (elapsed.compareTo(silenceAt) >= 0) {
        silence = true;
      }
      boolean awaited =
          !fleet.allSilentFired()
              && elapsed.compareTo(silenceAt.plus(plan.timeout).plus(PATIENCE)) < 0;
      return awaited || elapsed.compareTo(plan.duration) < 0;
    }

    private void sendWhile(BooleanSupplier wanted) throws InterruptedException {
      Threads.repeat(
          SENDERS,
          () -> {
            boolean more = wanted.getAsBoolean();
            if (more) {
              send((int) (turns.getAndIncrement() % batches) * BATCH);
            }
            return more;
          });
    }

    private void send(int first) {
      int[] devices =
          IntStream.range(first, Math.min(first + BATCH, plan.count))
              .filter(device -> !(silence && Fleet.fallsSilent(device)))
              .toArray();
      Instant earliest = Instant.now().plus(plan.timeout).minus(CLOCK_LAG);
      List<AddResult> results = queue.addAll(IntStream.of(devices).mapToObj(this::beat).toList());
      int moved = 0;
      for (int i = 0; i < devices.length; i++) {
        AddResult result = results.get(i);
        checkState(
            result.outcome() != AddResult.Outcome.REPLACED,
            "%s timed out between two heartbeats; if a round took that long, raise --timeout",
            result.id());
        checkState(!result.dueTime().isBefore(earliest), "%s is due too soon", result);
        fleet.confirmed(devices[i], result.dueTime().toEpochMilli());
        moved += result.outcome() == AddResult.Outcome.EXTENDED ? 1 : 0;
      }
      extended.add(moved);
    }

    private Task beat(int device) {
      return Task.withId(Fleet.id(device)).in(plan.timeout).ifExists(IfExists.EXTEND);
    }

    private void reportWhileAlive(Thread sender, Stopwatch elapsed)
        throws IOException, InterruptedException {
      long period =
          Comparators.max(plan.duration.dividedBy(REPORTS), Duration.ofSeconds(1)).toMillis();
      long before = 0;
      double since = 0;
      for (sender.join(period); sender.isAlive(); sender.join(period)) {
        long total = extended.sum();
        double now = elapsed.elapsed(MILLISECONDS) / 1e3;
        rig.say("at %.0f s: %,.0f/s; %s", now, (total - before) / (now - since), footprint());
        before = total;
        since = now;
      }
    }

    private String footprint() throws IOException {
      long disk = 0;
      for (String id : rig.cluster().nodeIds()) {
        disk = Math.max(disk, rig.diskBytes(id));
      }
      return Figures.format("%,d disk bytes, peak RSS %,d MiB", disk, rig.peakRssMib());
    }
  }
}
