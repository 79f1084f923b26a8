package io.tickwell.client;

import static com.google.common.base.Preconditions.checkArgument;

import io.tickwell.protocol.Limits;
import java.time.Duration;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Immutable settings of a {@link Worker}. */
public final class WorkerOptions {
  private static final WorkerOptions DEFAULTS =
      new WorkerOptions(16, Duration.ofMinutes(15), Duration.ofSeconds(30), null);

  final int concurrency;
  final Duration timeLimit;
  final Duration drainTimeout;
  final @Nullable Consumer<Firing> ackListener;

  private WorkerOptions(
      int concurrency,
      Duration timeLimit,
      Duration drainTimeout,
      @Nullable Consumer<Firing> ackListener) {
    this.concurrency = concurrency;
    this.timeLimit = timeLimit;
    this.drainTimeout = drainTimeout;
    this.ackListener = ackListener;
  }

  /** 16 handlers at once, 15 minutes for each, and 30 seconds to drain. */
  public static WorkerOptions defaults() {
    return DEFAULTS;
  }

  /** How many handlers may run at once, from 1 to 10,000. Threads start as they are needed. */
  public WorkerOptions withConcurrency(int handlers) {
    checkArgument(
        handlers > 0 && handlers <= Limits.WORKER_WINDOW,
        "concurrency must be from 1 to %s",
        Limits.WORKER_WINDOW);
    return new WorkerOptions(handlers, timeLimit, drainTimeout, ackListener);
  }

  /**
   * How long one handler may run. Past it, its thread is interrupted and the attempt fails. A
   * handler that ignores the interrupt still counts towards the concurrency.
   */
  public WorkerOptions withTimeLimit(Duration limit) {
    return new WorkerOptions(concurrency, checked("time limit", limit), drainTimeout, ackListener);
  }

  /** How long a stopping worker waits for running handlers before it treats them as overdue. */
  public WorkerOptions withDrainTimeout(Duration timeout) {
    return new WorkerOptions(
        concurrency, timeLimit, checked("drain timeout", timeout), ackListener);
  }

  /**
   * Tells the listener of each firing whose ack the cluster has committed. It is called on one
   * thread, and a slow listener slows the worker down.
   */
  public WorkerOptions withAckListener(Consumer<Firing> listener) {
    return new WorkerOptions(concurrency, timeLimit, drainTimeout, listener);
  }

  private static Duration checked(String name, Duration span) {
    checkArgument(
        span.compareTo(Duration.ZERO) > 0 && span.compareTo(Limits.LONGEST_DELAY) <= 0,
        "the %s must be above zero and at most 100 years",
        name);
    return span;
  }
}
