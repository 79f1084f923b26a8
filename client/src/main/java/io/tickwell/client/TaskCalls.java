package io.tickwell.client;

import io.grpc.Status;
import io.tickwell.client.Calls.Call;
import io.tickwell.client.Calls.Effect;
import io.tickwell.client.batching.Answers;
import io.tickwell.client.batching.Batcher;
import io.tickwell.client.routing.CallFailure;
import io.tickwell.protocol.Checks;
import io.tickwell.protocol.Times;
import io.tickwell.v1.AddTaskRequest;
import io.tickwell.v1.BatchAddTasksResponse;
import io.tickwell.v1.BatchCancelTasksResponse;
import io.tickwell.v1.CancelTaskRequest;
import io.tickwell.v1.GetTaskRequest;
import io.tickwell.v1.RescheduleTaskRequest;
import io.tickwell.v1.RetryTaskRequest;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Function;

/** The calls on a queue's single tasks, which are batched and kept in order. */
final class TaskCalls {
  private final String queue;
  private final Calls calls;
  private final Batcher batcher;

  TaskCalls(String queue, Calls calls, Batcher batcher) {
    this.queue = queue;
    this.calls = calls;
    this.batcher = batcher;
  }

  Call<?, AddResult> add(Task task) {
    return calls.of(
        Effect.CHANGES,
        deadline -> batcher.add(List.of(checked(task, System.currentTimeMillis())), deadline),
        answers -> added(task, answers.result(0)));
  }

  Call<?, List<AddResult>> addAll(List<Task> list) {
    List<Task> tasks = List.copyOf(list);
    long now = System.currentTimeMillis();
    return calls.of(
        Effect.CHANGES,
        deadline -> batcher.add(requests(tasks, task -> checked(task, now)), deadline),
        answers -> results(tasks, answers, TaskCalls::added));
  }

  Call<?, CancelResult> cancel(String id, OptionalLong generation) {
    CancelTaskRequest.Builder request = cancelOf(id);
    generation.ifPresent(request::setIfGeneration);
    return cancel(request);
  }

  Call<?, CancelResult> discard(String id) {
    return cancel(cancelOf(id).setIncludeDead(true));
  }

  Call<?, List<CancelResult>> cancelAll(List<String> list) {
    List<String> ids = List.copyOf(list);
    return calls.of(
        Effect.CHANGES,
        deadline -> batcher.cancel(requests(ids, id -> checked(cancelOf(id))), deadline),
        answers -> results(ids, answers, TaskCalls::cancelled));
  }

  Call<?, Optional<TaskInfo>> get(String id) {
    GetTaskRequest request = GetTaskRequest.newBuilder().setQueue(queue).setId(id).build();
    return calls.of(
        Effect.READS,
        deadline -> {
          Checks.get(request);
          return batcher.get(request, deadline);
        },
        answers -> {
          CallFailure failure = answers.failure(0);
          return failure != null && failure.getStatus().getCode() == Status.Code.NOT_FOUND
              ? Optional.empty()
              : Optional.of(new TaskInfo(answers.result(0).getTask()));
        });
  }

  Call<?, TaskInfo> reschedule(String id, Due due, OptionalLong generation) {
    RescheduleTaskRequest.Builder builder = due.schedule.toBuilder().setQueue(queue).setId(id);
    generation.ifPresent(builder::setIfGeneration);
    RescheduleTaskRequest request = builder.build();
    return calls.of(
        Effect.CHANGES,
        deadline -> {
          Checks.reschedule(request, System.currentTimeMillis());
          return batcher.reschedule(request, deadline);
        },
        answers -> new TaskInfo(answers.result(0).getTask()));
  }

  Call<?, TaskInfo> retry(String id, OptionalLong generation) {
    RetryTaskRequest.Builder builder = RetryTaskRequest.newBuilder().setQueue(queue).setId(id);
    generation.ifPresent(builder::setIfGeneration);
    RetryTaskRequest request = builder.build();
    return calls.of(
        Effect.CHANGES,
        deadline -> {
          Checks.retry(request);
          return batcher.retry(request, deadline);
        },
        answers -> new TaskInfo(answers.result(0).getTask()));
  }

  private Call<?, CancelResult> cancel(CancelTaskRequest.Builder request) {
    return calls.of(
        Effect.CHANGES,
        deadline -> batcher.cancel(List.of(checked(request)), deadline),
        answers -> cancelled(request.getId(), answers.result(0)));
  }

  private AddTaskRequest checked(Task task, long nowMillis) {
    AddTaskRequest request = task.toRequest(queue);
    Checks.add(request, nowMillis);
    return request;
  }

  private CancelTaskRequest.Builder cancelOf(String id) {
    return CancelTaskRequest.newBuilder().setQueue(queue).setId(id);
  }

  private static CancelTaskRequest checked(CancelTaskRequest.Builder builder) {
    CancelTaskRequest request = builder.build();
    Checks.cancel(request);
    return request;
  }

  private static AddResult added(Task task, BatchAddTasksResponse.Result result) {
    return new AddResult(
        task.id(),
        AddResult.Outcome.valueOf(result.getOutcome().name()),
        result.getGeneration(),
        Times.instant(result.getDueTime()));
  }

  private static CancelResult cancelled(String id, BatchCancelTasksResponse.Result result) {
    return new CancelResult(
        id, CancelResult.Outcome.valueOf(result.getOutcome().name()), result.getGeneration());
  }

  private static <I, Q> List<Q> requests(List<I> items, Function<I, Q> checked) {
    List<Q> requests = new ArrayList<>(items.size());
    try {
      items.forEach(item -> requests.add(checked.apply(item)));
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException("item " + requests.size() + ": " + e.getMessage(), e);
    }
    return requests;
  }

  private static <I, R, T> List<T> results(
      List<I> items, Answers<R> answers, BiFunction<I, R, T> mapping) {
    List<T> results = new ArrayList<>(items.size());
    SortedMap<Integer, TickwellException> failures = new TreeMap<>();
    // Items that failed alike share an exception, because there may be millions.
    Map<List<Object>, TickwellException> explained = new HashMap<>();
    for (int i = 0; i < items.size(); i++) {
      CallFailure failure = answers.failure(i);
      if (failure == null) {
        results.add(mapping.apply(items.get(i), answers.result(i)));
      } else {
        failures.put(
            i,
            explained.computeIfAbsent(
                List.of(String.valueOf(failure.getMessage()), failure.refused()),
                unused -> Calls.explain(failure, Effect.CHANGES)));
      }
    }
    if (!failures.isEmpty()) {
      throw new BatchException(items.size(), failures);
    }
    return Collections.unmodifiableList(results);
  }
}
