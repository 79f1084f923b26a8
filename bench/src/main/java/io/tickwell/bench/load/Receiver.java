package io.tickwell.bench.load;

import io.tickwell.bench.measure.Tally;
import io.tickwell.client.Firing;
import io.tickwell.client.Worker;
import io.tickwell.client.WorkerOptions;
import java.time.Duration;
import java.util.concurrent.ExecutionException;

/** A worker that does nothing with a series' firings but tally them. */
public final class Receiver implements AutoCloseable {
  /** Outlasts an election and a session timeout, so that a late task is not taken for lost. */
  private static final Duration LONGEST_SILENCE = Duration.ofSeconds(30);

  /** After the last due time, this long is left for a cancelled task to fire wrongly. */
  private static final Duration LINGER = Duration.ofMillis(300);

  private static final int POLL_MILLIS = 50;

  private final TaskSeries series;
  private final Tally tally;
  private final Worker worker;

  public Receiver(TaskSeries series, Tally tally) {
    this.series = series;
    this.tally = tally;
    WorkerOptions options =
        WorkerOptions.defaults().withAckListener(firing -> tally.ackConfirmed(WallClock.micros()));
    worker = series.queue().work(options, firing -> count(firing, tally));
  }

  /** Waits until the worker has attached to every shard. */
  public void awaitReady() throws InterruptedException {
    try {
      worker.ready().get();
    } catch (ExecutionException e) {
      throw Threads.unchecked(e);
    }
  }

  /** Waits until every task has run and been acked, or the cluster has fallen silent. */
  public void awaitFirings() throws InterruptedException {
    long soonestEnd = series.lastDueMillis() + LINGER.toMillis();
    Thread.sleep(Math.max(0, soonestEnd - System.currentTimeMillis()));
    long start = System.currentTimeMillis();
    while (!tally.isSettled()) {
      long lastProgress = Math.max(start, tally.lastAckMicros() / 1_000);
      if (System.currentTimeMillis() - lastProgress > LONGEST_SILENCE.toMillis()) {
        return;
      }
      Thread.sleep(POLL_MILLIS);
    }
  }

  /** Does not wait: after a failure there may be no cluster to take leave of. */
  @Override
  public void close() {
    worker.stop();
  }

  private static void count(Firing firing, Tally tally) {
    long startMicros = WallClock.micros();
    TaskSeries.Label label = TaskSeries.Label.of(firing);
    tally.fired(label.number(), label.dueMillis() * 1_000, startMicros);
  }
}
