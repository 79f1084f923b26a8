package io.tickwell.bench.load;

import io.tickwell.bench.driver.Batching;
import io.tickwell.bench.measure.Tally;
import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.IntToLongFunction;

/** A few threads, each with one batch of a series' tasks in flight. */
public final class Senders {
  private static final int SPREAD_MILLIS = 2_000;

  /** How far behind its timetable a steady load may end before the rest is left out. */
  private static final Duration GRACE = Duration.ofSeconds(30);

  private final TaskSeries series;
  private final Batching batching;
  private final Consumer<Batch> added;

  /** The listener hears of each confirmed batch, on the thread that sent it. */
  public Senders(TaskSeries series, Consumer<Batch> added) {
    this.series = series;
    this.batching = series.queue().batching();
    this.added = added;
  }

  /** Senders that tell a tally of each confirmed add. */
  public static Senders tallied(TaskSeries series, Tally tally) {
    return new Senders(series, batch -> tally.added(batch.from(), batch.to()));
  }

  /** Adds tasks at full speed until the count or the time limit, and returns how many. */
  public int addAtOnce(int count, Duration limit, IntToLongFunction dueMillis)
      throws InterruptedException {
    int first = series.size();
    long start = System.nanoTime();
    AtomicInteger next = new AtomicInteger(first);
    Threads.repeat(
        batching.senders(),
        () ->
            System.nanoTime() - start < limit.toNanos()
                && add(take(next, first + count), dueMillis));
    return series.size() - first;
  }

  /** Adds tasks that are all due {@code lead} from now, and returns that time in milliseconds. */
  public long addBurst(int count, Duration lead) throws InterruptedException, TimeoutException {
    long due = System.currentTimeMillis() + lead.toMillis();
    int loaded = addAtOnce(count, lead, number -> due);
    if (loaded < count || System.currentTimeMillis() >= due) {
      throw new TimeoutException(
          "the burst fell due while it was loading (%d of %d tasks); raise --lead or lower --count"
              .formatted(loaded, count));
    }
    return due;
  }

  /**
   * Adds tasks at a fixed rate, each due {@code delay} after its turn and up to 2 seconds more. The
   * loop is open: due times follow the timetable, so a cluster that is slow to take a task is
   * charged with the lateness. It ends early once {@code wanted} is false.
   */
  public void addSteadily(int count, int perSecond, Duration delay, BooleanSupplier wanted)
      throws InterruptedException {
    Timetable timetable = new Timetable(System.currentTimeMillis(), count, perSecond);
    IntToLongFunction dueMillis =
        number -> timetable.turnMillis(number) + delay.toMillis() + spread();
    long giveUpMillis = timetable.turnMillis(count) + GRACE.toMillis();
    Threads.repeat(
        batching.senders(),
        () ->
            wanted.getAsBoolean()
                && System.currentTimeMillis() < giveUpMillis
                && add(awaitTurn(timetable), dueMillis));
  }

  /** Cancels every task that the series has made. */
  public void cancelAll() throws InterruptedException {
    AtomicInteger next = new AtomicInteger();
    Threads.repeat(
        batching.senders(), () -> !series.cancel(take(next, series.size()).numbers()).isEmpty());
  }

  private boolean add(Batch batch, IntToLongFunction dueMillis) throws Exception {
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
        return timetable.take(now, batching.size());
      }
      Thread.sleep(wait);
    }
  }

  private Batch take(AtomicInteger next, int end) {
    int from = next.getAndUpdate(number -> Math.min(end, number + batching.size()));
    return new Batch(from, Math.min(end, from + batching.size()));
  }

  private int spread() {
    int step = series.queue().delayStepMillis();
    return step * ThreadLocalRandom.current().nextInt(SPREAD_MILLIS / step + 1);
  }
}
