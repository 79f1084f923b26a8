package io.tickwell.client;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/**
 * One queue's tasks. Concurrent adds and cancels are merged into batches, and the adds, cancels and
 * gets of one task take effect in the order in which they were made.
 *
 * <p>A blocking method throws {@link TickwellException}, and its {@code ...Async} twin completes
 * with it. A twin blocks only while the client is at its {@linkplain ClientOptions#withPendingLimit
 * pending limit}. Stages added to its future never run on a network thread. Cancelling the future
 * does not recall the call.
 */
public interface TaskQueue {
  /** The queue's name. */
  String name();

  /** Schedules a task, and returns once a majority has it on disk. */
  AddResult add(Task task);

  /** The twin of {@link #add}. */
  CompletableFuture<AddResult> addAsync(Task task);

  /**
   * Schedules any number of tasks. If one is malformed, none is sent; otherwise each succeeds or
   * fails by itself.
   *
   * @return the results, in the order of the tasks
   * @throws BatchException if any task failed
   */
  List<AddResult> addAll(List<Task> tasks);

  /** The twin of {@link #addAll}. */
  CompletableFuture<List<AddResult>> addAllAsync(List<Task> tasks);

  /** Cancels a task. Only {@link CancelResult.Outcome#CANCELLED} means that it will not run. */
  CancelResult cancel(String id);

  /** The twin of {@link #cancel(String)}. */
  CompletableFuture<CancelResult> cancelAsync(String id);

  /** Cancels a task if it has this generation, and else fails with {@code FAILED_PRECONDITION}. */
  CancelResult cancel(String id, long generation);

  /** The twin of {@link #cancel(String, long)}. */
  CompletableFuture<CancelResult> cancelAsync(String id, long generation);

  /** Cancels any number of tasks, with results and failures as in {@link #addAll}. */
  List<CancelResult> cancelAll(List<String> ids);

  /** The twin of {@link #cancelAll}. */
  CompletableFuture<List<CancelResult>> cancelAllAsync(List<String> ids);

  /** Reads a task. Empty if the id is unknown or its retention has passed. */
  Optional<TaskInfo> get(String id);

  /** The twin of {@link #get}. */
  CompletableFuture<Optional<TaskInfo>> getAsync(String id);

  /** Counts the queue's tasks. A queue that was never used has none. */
  QueueStats stats();

  /** The twin of {@link #stats}. */
  CompletableFuture<QueueStats> statsAsync();

  /**
   * Takes due tasks, for callers that do not want a {@linkplain #work worker}. Delivery is at least
   * once: whatever is not acked, failed or extended within the hold comes again.
   *
   * @param maxTasks from 1 to 10,000
   * @param wait how long to wait for a first task; at most 60 seconds
   * @param hold how long the caller has the tasks; at most 12 hours
   */
  List<Firing> pull(int maxTasks, Duration wait, Duration hold);

  /** The twin of {@link #pull}. */
  CompletableFuture<List<Firing>> pullAsync(int maxTasks, Duration wait, Duration hold);

  /**
   * Finishes pulled firings. Repeating an ack succeeds.
   *
   * @return the stale ones: a later delivery or generation has superseded them
   */
  List<Firing> ack(List<Firing> firings);

  /** The twin of {@link #ack}. */
  CompletableFuture<List<Firing>> ackAsync(List<Firing> firings);

  /**
   * Gives pulled firings back, to come again after the queue's back-off. Returns the stale ones.
   */
  List<Firing> fail(List<Firing> firings, String reason);

  /** The twin of {@link #fail(List, String)}. */
  CompletableFuture<List<Firing>> failAsync(List<Firing> firings, String reason);

  /** Gives pulled firings back, to come again after {@code retryAfter}. Returns the stale ones. */
  List<Firing> fail(List<Firing> firings, String reason, Duration retryAfter);

  /** The twin of {@link #fail(List, String, Duration)}. */
  CompletableFuture<List<Firing>> failAsync(
      List<Firing> firings, String reason, Duration retryAfter);

  /** Restarts the hold on pulled firings. Returns the stale ones. */
  List<Firing> extend(List<Firing> firings, Duration hold);

  /** The twin of {@link #extend}. */
  CompletableFuture<List<Firing>> extendAsync(List<Firing> firings, Duration hold);

  /** As {@link #work(WorkerOptions, Handler)}, with the default options. */
  default Worker work(Handler handler) {
    return work(WorkerOptions.defaults(), handler);
  }

  /** Starts a worker that runs the handler on each due task, and returns at once. */
  Worker work(WorkerOptions options, Handler handler);
}
