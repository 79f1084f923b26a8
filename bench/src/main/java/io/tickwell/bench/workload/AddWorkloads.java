package io.tickwell.bench.workload;

import com.google.common.base.Stopwatch;
import io.tickwell.bench.driver.Timer;
import io.tickwell.bench.load.Senders;
import io.tickwell.bench.load.TaskSeries;
import io.tickwell.bench.load.Threads;
import io.tickwell.bench.measure.Percentiles;
import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import org.HdrHistogram.Histogram;
import org.HdrHistogram.SynchronizedHistogram;

/** Measures adding. The tasks are due in one to two hours, so none fires meanwhile. */
record AddWorkloads(TaskSeries series, Settings settings) {
  private static final long HOUR_MILLIS = Duration.ofHours(1).toMillis();

  Result bulk() throws InterruptedException {
    Senders senders = new Senders(series, batch -> {});
    int count = settings.countOr(1_000_000);
    senders.addAtOnce(count / 5, settings.warmUp(), number -> farFuture());

    Duration limit = settings.durationOr(Duration.ofSeconds(15));
    Stopwatch stopwatch = Stopwatch.createStarted();
    int added = senders.addAtOnce(count, limit, number -> farFuture());
    return new Result(series.queue().name(), added, stopwatch.elapsed(), null, null, null);
  }

  Result single(int callers) throws InterruptedException {
    addSingly(callers, settings.warmUp());

    Stopwatch stopwatch = Stopwatch.createStarted();
    Percentiles latency = addSingly(callers, settings.durationOr(Duration.ofSeconds(10)));
    return new Result(
        series.queue().name(), latency.samples(), stopwatch.elapsed(), latency, null, null);
  }

  private Percentiles addSingly(int callers, Duration duration) throws InterruptedException {
    Histogram micros = new SynchronizedHistogram(Percentiles.SIGNIFICANT_DIGITS);
    AtomicInteger next = new AtomicInteger(series.size());
    long start = System.nanoTime();
    Threads.repeat(
        callers,
        () -> {
          if (System.nanoTime() - start >= duration.toNanos()) {
            return false;
          }
          Timer task = series.task(next.getAndIncrement(), farFuture());
          long sent = System.nanoTime();
          series.queue().add(task);
          micros.recordValue((System.nanoTime() - sent) / 1_000);
          return true;
        });
    return Percentiles.of(micros);
  }

  private static long farFuture() {
    return System.currentTimeMillis()
        + ThreadLocalRandom.current().nextLong(HOUR_MILLIS, 2 * HOUR_MILLIS);
  }
}
