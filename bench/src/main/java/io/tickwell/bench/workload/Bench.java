package io.tickwell.bench.workload;

import io.tickwell.bench.driver.SdkQueue;
import io.tickwell.bench.driver.TimerQueue;
import io.tickwell.bench.load.Senders;
import io.tickwell.bench.load.TaskSeries;
import io.tickwell.client.Tickwell;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;
import java.util.function.Function;

/** Runs workloads on a cluster that may be in use, each in a new queue. */
public final class Bench {
  private final Function<String, TimerQueue> queueNamed;
  private final Settings settings;
  private final List<TaskSeries> unfinished = new ArrayList<>();

  public Bench(Tickwell tickwell, Settings settings) {
    this(name -> new SdkQueue(tickwell.queue(name)), settings);
  }

  /** Drives any system. */
  public Bench(Function<String, TimerQueue> queueNamed, Settings settings) {
    this.queueNamed = queueNamed;
    this.settings = settings;
  }

  public Result run(Workload workload) throws InterruptedException, TimeoutException {
    TaskSeries series = newSeries(workload);
    AddWorkloads adding = new AddWorkloads(series, settings);
    FiringWorkloads firing = new FiringWorkloads(series, settings);
    Result result =
        switch (workload) {
          case ADD_BULK -> adding.bulk();
          case ADD_1 -> adding.single(1);
          case ADD_64 -> adding.single(64);
          case LATE_1K -> firing.steady(1_000);
          case LATE_10K -> firing.steady(10_000);
          case BURST -> firing.burst();
          case ORDERS -> firing.orders();
          case SUSTAINED -> firing.sustained();
        };
    if (result.firings() != null && result.promisesKept()) {
      unfinished.remove(series);
    }
    return result;
  }

  /** Runs late-1k for as long as something else goes on, up to an hour. */
  public Result latenessWhile(BooleanSupplier going) throws InterruptedException, TimeoutException {
    return new FiringWorkloads(newSeries(Workload.LATE_1K), settings)
        .steady(1_000, Duration.ofHours(1), tally -> going.getAsBoolean());
  }

  /** How many tasks {@link #cleanUp} would send a cancel for. */
  public long leftovers() {
    return unfinished.stream().mapToLong(TaskSeries::size).sum();
  }

  /** The queues that {@link #cleanUp} has yet to empty. */
  public List<String> unfinishedQueues() {
    return unfinished.stream().map(series -> series.queue().name()).toList();
  }

  /** Cancels what the runs left pending. Call it last, so that it disturbs no measurement. */
  public void cleanUp() throws InterruptedException {
    while (!unfinished.isEmpty()) {
      new Senders(unfinished.get(0), batch -> {}).cancelAll();
      unfinished.remove(0);
    }
  }

  private TaskSeries newSeries(Workload workload) {
    String unique = HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong());
    TimerQueue queue = queueNamed.apply("bench-" + workload.label() + "-" + unique);
    TaskSeries series = new TaskSeries(queue, settings.payloadBytes());
    unfinished.add(series);
    return series;
  }
}
