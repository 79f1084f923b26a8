package io.tickwell.bench.workload;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Comparators;
import io.tickwell.bench.load.Receiver;
import io.tickwell.bench.load.Senders;
import io.tickwell.bench.load.TaskSeries;
import io.tickwell.bench.measure.Firings;
import io.tickwell.bench.measure.Tally;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.concurrent.TimeoutException;

/** Measures firing, and checks that every task runs once and not early. */
record FiringWorkloads(TaskSeries series, Settings settings) {
  Result steady(int standardRate) throws InterruptedException {
    int rate = settings.rateOr(standardRate);
    Duration duration = settings.durationOr(Duration.ofSeconds(10));
    int warmUp = tasksIn(settings.warmUp(), rate);
    Tally tally = new Tally(warmUp);
    Senders senders = senders(tally);
    Duration elapsed;
    try (Receiver receiver = new Receiver(series, tally)) {
      receiver.awaitReady();
      Stopwatch stopwatch = Stopwatch.createStarted();
      senders.addSteadily(warmUp + tasksIn(duration, rate), rate, Duration.ofSeconds(1));
      // A cluster that cannot keep up stretches the run, and so shows a lower rate.
      elapsed = Comparators.max(duration, stopwatch.elapsed().minus(settings.warmUp()));
      receiver.awaitFirings();
    }
    return result(tally, elapsed);
  }

  Result burst() throws InterruptedException, TimeoutException {
    int count = settings.countOr(500_000);
    int warmUp = settings.warmUp().isZero() ? 0 : count / 25;
    Tally tally = new Tally(warmUp);
    Senders senders = senders(tally);
    long due;
    try (Receiver receiver = new Receiver(series, tally)) {
      receiver.awaitReady();
      long warmUpDue = System.currentTimeMillis() + 1_000;
      senders.addAtOnce(warmUp, Duration.ofHours(1), number -> warmUpDue);
      receiver.awaitFirings();

      due = System.currentTimeMillis() + settings.lead().toMillis();
      int added = senders.addAtOnce(count, settings.lead(), number -> due);
      if (System.currentTimeMillis() >= due) {
        throw new TimeoutException(
            "the burst fell due while it was loading (%d of %d tasks); raise --lead or lower --count"
                .formatted(added, count));
      }
      receiver.awaitFirings();
    }
    long drainMicros = Math.max(1, tally.lastAckMicros() - due * 1_000);
    return result(tally, Duration.of(drainMicros, ChronoUnit.MICROS));
  }

  private Senders senders(Tally tally) {
    return new Senders(series, batch -> tally.added(batch.from(), batch.to()));
  }

  private Result result(Tally tally, Duration elapsed) {
    Firings firings = tally.firings();
    return new Result(series.queue().name(), firings.lateness().samples(), elapsed, null, firings);
  }

  private static int tasksIn(Duration span, int perSecond) {
    return (int) Math.ceil(span.toMillis() * perSecond / 1e3);
  }
}
