package io.tickwell.bench.load;

import io.tickwell.bench.driver.TimerQueue;
import io.tickwell.bench.measure.Tally;
import java.time.Duration;

/** A worker that does nothing with a series' firings but tally them. */
public final class Receiver implements AutoCloseable {
  /** Outlasts an election and a session timeout, so that a late task is not taken for lost. */
  private static final Duration LONGEST_SILENCE = Duration.ofSeconds(30);

  /** After the last due time, this long is left for a cancelled task to fire wrongly. */
  private static final Duration LINGER = Duration.ofMillis(300);

  private static final int POLL_MILLIS = 50;

  private final TaskSeries series;
  private final Tally tally;
  private final TimerQueue.Subscription subscription;

  /** Returns once the worker is attached. */
  public Receiver(TaskSeries series, Tally tally) throws InterruptedException {
    this.series = series;
    this.tally = tally;
    try {
      subscription = series.queue().consume(new Counter(tally));
    } catch (InterruptedException e) {
      throw e;
    } catch (Exception e) {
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

  @Override
  public void close() {
    subscription.stop();
  }

  private record Counter(Tally tally) implements TimerQueue.Handler {
    @Override
    public void fired(byte[] payload) {
      long startMicros = WallClock.micros();
      Label label = Label.of(payload);
      tally.fired(label.number(), label.dueMillis() * 1_000, startMicros);
    }

    @Override
    public void acked(int count) {
      tally.acksConfirmed(count, WallClock.micros());
    }
  }
}
