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
  private final PullCalls pulls;
  private final ControlCalls control;
  private final BiFunction<WorkerOptions, Handler, Worker> workers;

  ClusterQueue(
      String name,
      TaskCalls tasks,
      PullCalls pulls,
      ControlCalls control,
      BiFunction<WorkerOptions, Handler, Worker> workers) {
    this.name = name;
    this.tasks = tasks;
    this.pulls = pulls;
    this.control = control;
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
  public CancelResult discard(String id) {
    return tasks.discard(id).await();
  }

  @Override
  public CompletableFuture<CancelResult> discardAsync(String id) {
    return tasks.discard(id).twin();
  }

  @Override
  public TaskInfo reschedule(String id, Due due) {
    return tasks.reschedule(id, due, OptionalLong.empty()).await();
  }

  @Override
  public TaskInfo reschedule(String id, Due due, long generation) {
    return tasks.reschedule(id, due, OptionalLong.of(generation)).await();
  }

  @Override
  public CompletableFuture<TaskInfo> rescheduleAsync(String id, Due due) {
    return tasks.reschedule(id, due, OptionalLong.empty()).twin();
  }

  @Override
  public CompletableFuture<TaskInfo> rescheduleAsync(String id, Due due, long generation) {
    return tasks.reschedule(id, due, OptionalLong.of(generation)).twin();
  }

  @Override
  public TaskInfo retry(String id) {
    return tasks.retry(id, OptionalLong.empty()).await();
  }

  @Override
  public TaskInfo retry(String id, long generation) {
    return tasks.retry(id, OptionalLong.of(generation)).await();
  }

  @Override
  public CompletableFuture<TaskInfo> retryAsync(String id) {
    return tasks.retry(id, OptionalLong.empty()).twin();
  }

  @Override
  public CompletableFuture<TaskInfo> retryAsync(String id, long generation) {
    return tasks.retry(id, OptionalLong.of(generation)).twin();
  }

  @Override
  public Page<TaskInfo> listPage(TaskQuery query) {
    return control.tasks(name, query).await();
  }

  @Override
  public CompletableFuture<Page<TaskInfo>> listPageAsync(TaskQuery query) {
    return control.tasks(name, query).twin();
  }

  @Override
  public QueueStats stats() {
    return control.stats(name).await();
  }

  @Override
  public CompletableFuture<QueueStats> statsAsync() {
    return control.stats(name).twin();
  }

  @Override
  public Optional<QueueInfo> info() {
    return control.info(name).await();
  }

  @Override
  public CompletableFuture<Optional<QueueInfo>> infoAsync() {
    return control.info(name).twin();
  }

  @Override
  public QueueSettings update(QueueUpdate update) {
    return control.update(name, update).await();
  }

  @Override
  public CompletableFuture<QueueSettings> updateAsync(QueueUpdate update) {
    return control.update(name, update).twin();
  }

  @Override
  public long retryDead() {
    return control.retryDead(name).await();
  }

  @Override
  public CompletableFuture<Long> retryDeadAsync() {
    return control.retryDead(name).twin();
  }

  @Override
  public long purge() {
    return control.purge(name, /* deadOnly= */ false).await();
  }

  @Override
  public CompletableFuture<Long> purgeAsync() {
    return control.purge(name, /* deadOnly= */ false).twin();
  }

  @Override
  public long purgeDead() {
    return control.purge(name, /* deadOnly= */ true).await();
  }

  @Override
  public CompletableFuture<Long> purgeDeadAsync() {
    return control.purge(name, /* deadOnly= */ true).twin();
  }

  @Override
  public long delete() {
    return control.delete(name).await();
  }

  @Override
  public CompletableFuture<Long> deleteAsync() {
    return control.delete(name).twin();
  }

  @Override
  public List<Firing> pull(int maxTasks, Duration wait, Duration hold) {
    return pulls.pull(maxTasks, wait, hold).await();
  }

  @Override
  public CompletableFuture<List<Firing>> pullAsync(int maxTasks, Duration wait, Duration hold) {
    return pulls.pull(maxTasks, wait, hold).twin();
  }

  @Override
  public List<Firing> ack(List<Firing> firings) {
    return pulls.ack(firings).await();
  }

  @Override
  public CompletableFuture<List<Firing>> ackAsync(List<Firing> firings) {
    return pulls.ack(firings).twin();
  }

  @Override
  public List<Firing> fail(List<Firing> firings, String reason) {
    return pulls.fail(firings, reason, null).await();
  }

  @Override
  public List<Firing> fail(List<Firing> firings, String reason, Duration retryAfter) {
    return pulls.fail(firings, reason, retryAfter).await();
  }

  @Override
  public CompletableFuture<List<Firing>> failAsync(List<Firing> firings, String reason) {
    return pulls.fail(firings, reason, null).twin();
  }

  @Override
  public CompletableFuture<List<Firing>> failAsync(
      List<Firing> firings, String reason, Duration retryAfter) {
    return pulls.fail(firings, reason, retryAfter).twin();
  }

  @Override
  public List<Firing> giveUp(List<Firing> firings, String reason) {
    return pulls.giveUp(firings, reason).await();
  }

  @Override
  public CompletableFuture<List<Firing>> giveUpAsync(List<Firing> firings, String reason) {
    return pulls.giveUp(firings, reason).twin();
  }

  @Override
  public List<Firing> extend(List<Firing> firings, Duration hold) {
    return pulls.extend(firings, hold).await();
  }

  @Override
  public CompletableFuture<List<Firing>> extendAsync(List<Firing> firings, Duration hold) {
    return pulls.extend(firings, hold).twin();
  }

  @Override
  public Worker work(WorkerOptions options, Handler handler) {
    return workers.apply(options, handler);
  }
}
