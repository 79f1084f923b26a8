package io.tickwell.wheelbench.threaded;

import io.tickwell.wheelbench.Batch;
import io.tickwell.wheelbench.SingleShots;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;
import org.openjdk.jmh.infra.BenchmarkParams;
import org.openjdk.jmh.infra.IterationParams;
import org.openjdk.jmh.runner.IterationType;

/**
 * One caller, and timers that fall due at 2,000 a millisecond. An add or a cancel is timed until
 * the timer's thread has done its share. For expiry, that thread is held until every timer is due,
 * so that the time is work and not waiting.
 */
@State(Scope.Thread)
@Warmup(iterations = 2)
@Measurement(iterations = 5)
@SuppressWarnings("NullAway.Init") // JMH sets the parameters and calls the setup methods.
public class ThreadedBenchmark extends SingleShots {
  private static final int TIMERS_PER_MILLI = 2000;

  public enum Contestant {
    TICKWELL,
    SCHEDULED_EXECUTOR,
    NETTY,
    KAFKA
  }

  @Param public Contestant contestant;

  @Param({"100000", "500000", "1000000"})
  public int timers;

  private Batch batch;
  private int endMillis;
  private ThreadedTimers subject;
  private CompletableFuture<Boolean> release;
  private boolean overtaken;

  @Setup(Level.Trial)
  public void drawBatch(BenchmarkParams params) {
    int spanMillis = Math.max(1, timers / TIMERS_PER_MILLI);
    // Nothing may fall due until the slowest contestant has added, or cancelled, the whole batch.
    int leadMillis = times(params, "cancel") ? 10_000 : 50 + spanMillis;
    endMillis = leadMillis + spanMillis;
    batch = new Batch(timers, leadMillis, endMillis);
  }

  @Setup(Level.Iteration)
  public void prepare(BenchmarkParams params) throws InterruptedException {
    batch.reset();
    int slots = 2 * endMillis;
    subject =
        switch (contestant) {
          case TICKWELL -> new TickwellTimer(batch);
          case SCHEDULED_EXECUTOR -> new JdkExecutor(batch);
          case NETTY -> new NettyTimer(batch, slots);
          case KAFKA -> new KafkaTimer(batch, slots);
        };
    System.gc();
    settle();
    if (!times(params, "add")) {
      add();
    }
    if (times(params, "expire")) {
      holdUntilAllAreDue();
    }
  }

  @Benchmark
  public void add() {
    for (int id = 0; id < timers; id++) {
      subject.add(id, batch.millis(id));
    }
    settle();
  }

  @Benchmark
  public void cancel() {
    for (int turn = 0; turn < timers; turn++) {
      Batch.check(subject.cancel(batch.toCancel(turn)), "a cancel failed");
    }
    settle();
  }

  @Benchmark
  public void expire() {
    release.complete(true);
    batch.awaitAllExpired();
  }

  @TearDown(Level.Iteration)
  public void verify(BenchmarkParams params, IterationParams iteration) {
    try {
      Batch.check(
          !overtaken || iteration.getType() == IterationType.WARMUP,
          "timers fell due before the batch was in place: the machine is too busy or too slow");
      if (times(params, "add")) {
        batch.awaitAllExpired();
      }
      settle();
      Batch.check(subject.size() == 0, "timers were left behind");
      batch.checkEachExpired(times(params, "cancel") ? 0 : 1);
    } finally {
      subject.close();
    }
  }

  /** Waits until the timer's thread has caught up. */
  private void settle() {
    CompletableFuture<Boolean> anyExpired = new CompletableFuture<>();
    subject.interpose(() -> anyExpired.complete(batch.anyExpired()));
    overtaken = anyExpired.join();
  }

  private void holdUntilAllAreDue() throws InterruptedException {
    CompletableFuture<Boolean> held = new CompletableFuture<>();
    release = held;
    subject.interpose(held::join);
    TimeUnit.MILLISECONDS.sleep(endMillis + 1);
    overtaken = batch.anyExpired();
  }
}
