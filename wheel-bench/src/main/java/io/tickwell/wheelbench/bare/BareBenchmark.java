package io.tickwell.wheelbench.bare;

import io.tickwell.wheelbench.Batch;
import io.tickwell.wheelbench.SingleShots;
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

/** Timers at random milliseconds of the next 30 s. Steps that are not timed run around the rest. */
@State(Scope.Thread)
@Warmup(iterations = 5)
@Measurement(iterations = 7)
@SuppressWarnings("NullAway.Init") // JMH sets the parameters and calls the setup methods.
public class BareBenchmark extends SingleShots {
  static final int SPAN_MILLIS = 30_000;

  public enum Contestant {
    TICKWELL,
    PRIORITY_QUEUE,
    AGRONA
  }

  @Param public Contestant contestant;

  @Param({"100000", "500000", "1000000"})
  public int timers;

  private Batch batch;
  private BareTimers subject;

  @Setup(Level.Trial)
  public void drawBatch() {
    batch = new Batch(timers, 0, SPAN_MILLIS);
  }

  @Setup(Level.Iteration)
  public void prepare(BenchmarkParams params) {
    batch.reset();
    subject =
        switch (contestant) {
          case TICKWELL -> new TickwellWheel(batch);
          case PRIORITY_QUEUE -> new JdkHeap(batch);
          case AGRONA -> new AgronaWheel(batch);
        };
    System.gc();
    if (!times(params, "add")) {
      add();
    }
  }

  @Benchmark
  public void add() {
    for (int id = 0; id < timers; id++) {
      subject.add(id, batch.millis(id));
    }
  }

  @Benchmark
  public void cancel() {
    for (int turn = 0; turn < timers; turn++) {
      Batch.check(subject.cancel(batch.toCancel(turn)), "a cancel failed");
    }
    subject.purge();
  }

  @Benchmark
  public void expire() {
    for (long now = 0; now < SPAN_MILLIS; now++) {
      subject.advance(now);
    }
  }

  @TearDown(Level.Iteration)
  public void verify(BenchmarkParams params) {
    if (times(params, "add")) {
      expire();
    }
    Batch.check(subject.size() == 0, "timers were left behind");
    if (times(params, "cancel")) {
      expire();
    }
    batch.checkEachExpired(times(params, "cancel") ? 0 : 1);
  }
}
