package io.tickwell.client;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;

/** Gives each of a queue's calls its blocking form and its twin. */
final class ClusterQueue implements TaskQueue {
  private final String name;
  private final TaskCalls tasks;
  private final QueueCalls queue;
  private final BiFunction<WorkerOptions, Handler, Worker> workers;

  ClusterQueue(
      String name,
      TaskCalls tasks,
      QueueCalls queue,
      BiFunction<WorkerOptions, Handler, Worker> workers) {
    this.name = name;
    this.tasks = tasks;
    this.queue = queue;
    this.workers = workers;
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public AddResult add(Task task) {
    return tasks.add(task).await();
  }

  @Override
  public CompletableFuture<AddResult> addAsync(Task task) {
    return tasks.add(task).twin();
  }

  @Override
  public List<AddResult> addAll(List<Task> list) {
    return tasks.addAll(list).await();
  }

  @Override
  public CompletableFuture<List<AddResult>> addAllAsync(List<Task> list) {
    return tasks.addAll(list).twin();
  }

  @Override
  public CancelResult cancel(String id) {
    return tasks.cancel(id, OptionalLong.empty()).await();
  }

  @Override
  public CancelResult cancel(String id, long generation) {
    return tasks.cancel(id, OptionalLong.of(generation)).await();
  }

  @Override
  public CompletableFuture<CancelResult> cancelAsync(String id) {
    return tasks.cancel(id, OptionalLong.empty()).twin();
  }

  @Override
  public CompletableFuture<CancelResult> cancelAsync(String id, long generation) {
    return tasks.cancel(id, OptionalLong.of(generation)).twin();
  }

  @Override
  public List<CancelResult> cancelAll(List<String> ids) {
    return tasks.cancelAll(ids).await();
  }

  @Override
  public CompletableFuture<List<CancelResult>> cancelAllAsync(List<String> ids) {
    return tasks.cancelAll(ids).twin();
  }

  @Override
  public Optional<TaskInfo> get(String id) {
    return tasks.get(id).await();
  }

  @Override
  public CompletableFuture<Optional<TaskInfo>> getAsync(String id) {
    return tasks.get(id).twin();
  }

  @Override
  public QueueStats stats() {
    return queue.stats().await();
  }

  @Override
  public CompletableFuture<QueueStats> statsAsync() {
    return queue.stats().twin();
  }

  @Override
  public List<Firing> pull(int maxTasks, Duration wait, Duration hold) {
    return queue.pull(maxTasks, wait, hold).await();
  }

  @Override
  public CompletableFuture<List<Firing>> pullAsync(int maxTasks, Duration wait, Duration hold) {
    return queue.pull(maxTasks, wait, hold).twin();
  }

  @Override
  public List<Firing> ack(List<Firing> firings) {
    return queue.ack(firings).await();
  }

  @Override
  public CompletableFuture<List<Firing>> ackAsync(List<Firing> firings) {
    return queue.ack(firings).twin();
  }

  @Override
  public List<Firing> fail(List<Firing> firings, String reason) {
    return queue.fail(firings, reason, null).await();
  }

  @Override
  public List<Firing> fail(List<Firing> firings, String reason, Duration retryAfter) {
    return queue.fail(firings, reason, retryAfter).await();
  }

  @Override
  public CompletableFuture<List<Firing>> failAsync(List<Firing> firings, String reason) {
    return queue.fail(firings, reason, null).twin();
  }

  @Override
  public CompletableFuture<List<Firing>> failAsync(
      List<Firing> firings, String reason, Duration retryAfter) {
    return queue.fail(firings, reason, retryAfter).twin();
  }

  @Override
  public List<Firing> extend(List<Firing> firings, Duration hold) {
    return queue.extend(firings, hold).await();
  }

  @Override
  public CompletableFuture<List<Firing>> extendAsync(List<Firing> firings, Duration hold) {
    return queue.extend(firings, hold).twin();
  }

  @Override
  public Worker work(WorkerOptions options, Handler handler) {
    return workers.apply(options, handler);
  }
}
