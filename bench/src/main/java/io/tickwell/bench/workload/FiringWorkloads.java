package io.tickwell.bench.workload;

import com.google.common.base.Stopwatch;
import com.google.common.base.Suppliers;
import com.google.common.collect.Comparators;
import io.tickwell.bench.load.Batch;
import io.tickwell.bench.load.Receiver;
import io.tickwell.bench.load.Senders;
import io.tickwell.bench.load.TaskSeries;
import io.tickwell.bench.measure.Firings;
import io.tickwell.bench.measure.PercentileCurve;
import io.tickwell.bench.measure.Tally;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Queue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeoutException;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Measures firing, and checks that every task runs once and not early. */
record FiringWorkloads(TaskSeries series, Settings settings) {
  private static final Duration STANDARD_DURATION = Duration.ofSeconds(10);
  private static final Duration TIME_TO_PAY = Duration.ofSeconds(5);
  private static final int UNPAID_EVERY = 20;

  /** A batch of orders is cancelled after this many more have been added. */
  private static final int OPEN_BATCHES = 40;

  Result steady(int standardRate) throws InterruptedException, TimeoutException {
    return steady(
        settings.rateOr(standardRate), settings.durationOr(STANDARD_DURATION), tally -> true);
  }

  /** Gives up once so many tasks were late that the p99 cannot recover. */
  Result sustained() throws InterruptedException, TimeoutException {
    int rate = settings.rateOr(10_000);
    Duration duration = settings.durationOr(Duration.ofMinutes(5));
    int mayBeLate = tasksIn(duration, rate) / 100;
    return steady(
        rate, duration, tally -> tally.laterThan(Workload.SUSTAINED_P99_MICROS) <= mayBeLate);
  }

  /** Ends before its time if {@code goOn}, which is asked once a second, says so. */
  Result steady(int rate, Duration duration, Predicate<Tally> goOn)
      throws InterruptedException, TimeoutException {
    int warmUp = tasksIn(settings.warmUp(), rate);
    int count = warmUp + tasksIn(duration, rate);
    Tally tally = new Tally(warmUp);
    Supplier<Boolean> wanted =
        Suppliers.memoizeWithExpiration(() -> goOn.test(tally), Duration.ofSeconds(1));
    Duration elapsed;
    try (Receiver receiver = new Receiver(series, tally)) {
      Stopwatch stopwatch = Stopwatch.createStarted();
      Senders.tallied(series, tally).addSteadily(count, rate, Duration.ofSeconds(1), wanted::get);
      // A cluster that cannot keep up stretches the run, and so shows a lower rate.
      Duration planned = series.size() == count ? duration : Duration.ofMillis(1);
      elapsed = Comparators.max(planned, stopwatch.elapsed().minus(settings.warmUp()));
      receiver.awaitFirings();
    }
    return result(tally, tally.lateness().getTotalCount(), elapsed);
  }

  Result burst() throws InterruptedException, TimeoutException {
    int count = settings.countOr(500_000);
    int warmUp = settings.warmUp().isZero() ? 0 : count / 25;
    Tally tally = new Tally(warmUp);
    Senders senders = Senders.tallied(series, tally);
    long due;
    try (Receiver receiver = new Receiver(series, tally)) {
      long warmUpDue = System.currentTimeMillis() + 1_000;
      senders.addAtOnce(warmUp, Duration.ofHours(1), number -> warmUpDue);
      receiver.awaitFirings();

      due = senders.addBurst(count, settings.lead());
      receiver.awaitFirings();
    }
    long drainMicros = Math.max(1, tally.lastAckMicros() - due * 1_000);
    return result(
        tally, tally.lateness().getTotalCount(), Duration.of(drainMicros, ChronoUnit.MICROS));
  }

  Result orders() throws InterruptedException, TimeoutException {
    int count = settings.countOr(1_000_000);
    Tally tally = new Tally(0);
    int placed;
    Duration elapsed;
    try (Receiver receiver = new Receiver(series, tally)) {
      placeOrders(tally, count / 5, settings.warmUp());
      tally.measureFrom(series.size());
      Stopwatch stopwatch = Stopwatch.createStarted();
      placed = placeOrders(tally, count, settings.durationOr(Duration.ofSeconds(15)));
      elapsed = stopwatch.elapsed();
      receiver.awaitFirings();
    }
    return result(tally, placed, elapsed);
  }

  private int placeOrders(Tally tally, int count, Duration limit) throws InterruptedException {
    Queue<Batch> open = new LinkedBlockingQueue<>();
    Senders senders =
        new Senders(
            series,
            batch -> {
              tally.added(batch.from(), batch.to());
              open.add(batch);
              if (open.size() > OPEN_BATCHES) {
                pay(open.remove(), tally);
              }
            });
    int placed =
        senders.addAtOnce(
            count, limit, number -> System.currentTimeMillis() + TIME_TO_PAY.toMillis());
    open.forEach(batch -> pay(batch, tally));
    return placed;
  }

  private void pay(Batch orders, Tally tally) {
    series.cancel(orders.numbers().filter(number -> number % UNPAID_EVERY != 0), tally);
  }

  private Result result(Tally tally, long tasks, Duration elapsed) throws TimeoutException {
    Firings firings = tally.firings();
    if (firings.promisesKept() && !tally.isSettled()) {
      throw new TimeoutException("every task ran, but not every ack was confirmed");
    }
    return new Result(
        series.queue().name(), tasks, elapsed, null, firings, PercentileCurve.of(tally.lateness()));
  }

  private static int tasksIn(Duration span, int perSecond) {
    return (int) Math.ceil(span.toMillis() * perSecond / 1e3);
  }
}
