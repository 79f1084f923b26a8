package io.tickwell.bench.load;

import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.IntToLongFunction;

/** Four threads, each with one batch of up to 500 of a series' tasks in flight. */
public final class Senders {
  private static final int THREADS = 4;
  private static final int BATCH_SIZE = 500;
  private static final int SPREAD_MILLIS = 2_000;

  /** How far behind its timetable a steady load may end before the rest is left out. */
  private static final Duration GRACE = Duration.ofSeconds(30);

  private final TaskSeries series;
  private final Consumer<Batch> added;

  /** The listener hears of each confirmed batch, on the thread that sent it. */
  public Senders(TaskSeries series, Consumer<Batch> added) {
    this.series = series;
    this.added = added;
  }

  /** Adds tasks at full speed until the count or the time limit, and returns how many. */
  public int addAtOnce(int count, Duration limit, IntToLongFunction dueMillis)
      throws InterruptedException {
    int first = series.size();
    long start = System.nanoTime();
    AtomicInteger next = new AtomicInteger(first);
    Threads.repeat(
        THREADS,
        () ->
            System.nanoTime() - start < limit.toNanos()
                && add(take(next, first + count), dueMillis));
    return series.size() - first;
  }

  /**
   * Adds tasks at a fixed rate, each due {@code delay} after its turn and up to 2 seconds more. The
   * loop is open: due times follow the timetable, so a cluster that is slow to take a task is
   * charged with the lateness.
   */
  public void addSteadily(int count, int perSecond, Duration delay) throws InterruptedException {
    Timetable timetable = new Timetable(System.currentTimeMillis(), count, perSecond);
    IntToLongFunction dueMillis =
        number -> timetable.turnMillis(number) + delay.toMillis() + spread();
    long giveUpMillis = timetable.turnMillis(count) + GRACE.toMillis();
    Threads.repeat(
        THREADS,
        () -> System.currentTimeMillis() < giveUpMillis && add(awaitTurn(timetable), dueMillis));
  }

  /** Cancels every task that the series has made. */
  public static void cancelAll(TaskSeries series) throws InterruptedException {
    AtomicInteger next = new AtomicInteger();
    Threads.repeat(THREADS, () -> !series.cancel(take(next, series.size()).numbers()).isEmpty());
  }

  private boolean add(Batch batch, IntToLongFunction dueMillis) {
    if (batch.from() == batch.to()) {
      return false;
    }
    series
        .queue()
        .addAll(batch.numbers().mapToObj(n -> series.task(n, dueMillis.applyAsLong(n))).toList());
    added.accept(batch);
    return true;
  }

  /** One sender at a time waits for the next turn, so that idle ones do not all wake for it. */
  private synchronized Batch awaitTurn(Timetable timetable) throws InterruptedException {
    while (true) {
      long now = System.currentTimeMillis();
      long wait = timetable.millisToNextTurn(now);
      if (wait == 0) {
        return timetable.take(now, BATCH_SIZE);
      }
      Thread.sleep(wait);
    }
  }

  private static Batch take(AtomicInteger next, int end) {
    int from = next.getAndUpdate(number -> Math.min(end, number + BATCH_SIZE));
    return new Batch(from, Math.min(end, from + BATCH_SIZE));
  }

  private static int spread() {
    return ThreadLocalRandom.current().nextInt(SPREAD_MILLIS + 1);
  }
}
