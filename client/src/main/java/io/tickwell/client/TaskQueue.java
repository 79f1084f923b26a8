package io.tickwell.client;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/**
 * One queue's tasks. Concurrent adds and cancels are merged into batches, and the calls that name
 * one task's id take effect in the order in which they were made.
 *
 * <p>A blocking method throws {@link TickwellException}, and its {@code ...Async} twin completes
 * with it. A twin blocks only while the client is at its {@linkplain ClientOptions#withPendingLimit
 * pending limit}. Stages added to its future never run on a network thread. Cancelling the future
 * does not recall the call.
 */
public interface TaskQueue extends QueueControl {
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

  /** As {@link #cancel(String)}, but it also cancels a dead task, which a cancel leaves alone. */
  CancelResult discard(String id);

  /** The twin of {@link #discard}. */
  CompletableFuture<CancelResult> discardAsync(String id);

  /**
   * Moves a task, or a series' pending occurrence, earlier or later. It fails with {@code
   * FAILED_PRECONDITION} if the task has finished, is firing or may have run, so postponing never
   * runs it twice, and with {@code NOT_FOUND} if the id is unknown.
   */
  TaskInfo reschedule(String id, Due due);

  /** The twin of {@link #reschedule(String, Due)}. */
  CompletableFuture<TaskInfo> rescheduleAsync(String id, Due due);

  /** Moves a task if it has this generation, and else fails with {@code FAILED_PRECONDITION}. */
  TaskInfo reschedule(String id, Due due, long generation);

  /** The twin of {@link #reschedule(String, Due, long)}. */
  CompletableFuture<TaskInfo> rescheduleAsync(String id, Due due, long generation);

  /**
   * Fires a dead task again now, with all its attempts and no expiry. It fails with {@code
   * FAILED_PRECONDITION} if the task is not dead, and with {@code NOT_FOUND} if the id is unknown.
   */
  TaskInfo retry(String id);

  /** The twin of {@link #retry(String)}. */
  CompletableFuture<TaskInfo> retryAsync(String id);

  /** Retries a task if it has this generation, and else fails with {@code FAILED_PRECONDITION}. */
  TaskInfo retry(String id, long generation);

  /** The twin of {@link #retry(String, long)}. */
  CompletableFuture<TaskInfo> retryAsync(String id, long generation);

  /** Reads a task. Empty if the id is unknown or its retention has passed. */
  Optional<TaskInfo> get(String id);

  /** The twin of {@link #get}. */
  CompletableFuture<Optional<TaskInfo>> getAsync(String id);

  /**
   * The tasks by due time. Pages are read as the stream reaches them, each as a call of its own. A
   * task that keeps its due time and stays in the states asked for comes once.
   */
  default Stream<TaskInfo> list(TaskQuery query) {
    return Page.stream(query.request.getPageToken(), token -> listPage(query.pageToken(token)));
  }

  /** One page of {@link #list}. */
  Page<TaskInfo> listPage(TaskQuery query);

  /** The twin of {@link #listPage}. */
  CompletableFuture<Page<TaskInfo>> listPageAsync(TaskQuery query);

  /**
   * Takes due tasks, for callers that do not want a {@linkplain #work worker}. Delivery is at least
   * once: whatever is not acked, failed or extended within the hold comes again. A queue with a
   * webhook refuses it with {@code FAILED_PRECONDITION}.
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

  /** Makes the tasks of pulled firings dead at once. Returns the stale ones. */
  List<Firing> giveUp(List<Firing> firings, String reason);

  /** The twin of {@link #giveUp}. */
  CompletableFuture<List<Firing>> giveUpAsync(List<Firing> firings, String reason);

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
