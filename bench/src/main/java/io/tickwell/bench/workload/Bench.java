package io.tickwell.bench.workload;

import io.tickwell.bench.load.Senders;
import io.tickwell.bench.load.TaskSeries;
import io.tickwell.client.Tickwell;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeoutException;

/** Runs workloads on a cluster that may be in use, each in a new queue. */
public final class Bench {
  private final Tickwell tickwell;
  private final Settings settings;
  private final List<TaskSeries> unfinished = new ArrayList<>();

  public Bench(Tickwell tickwell, Settings settings) {
    this.tickwell = tickwell;
    this.settings = settings;
  }

  public Result run(Workload workload) throws InterruptedException, TimeoutException {
    TaskSeries series =
        new TaskSeries(tickwell, "bench-" + workload.label(), settings.payloadBytes());
    unfinished.add(series);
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
        };
    if (result.firings() != null && result.promisesKept()) {
      unfinished.remove(series);
    }
    return result;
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
      Senders.cancelAll(unfinished.get(0));
      unfinished.remove(0);
    }
  }
}
