package io.tickwell.server.api;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Streams;
import io.tickwell.cron.CronSchedule;
import io.tickwell.peer.v1.ShardRequest;
import io.tickwell.protocol.Checks;
import io.tickwell.protocol.TaskKey;
import io.tickwell.server.clock.ClusterClock;
import io.tickwell.stored.v1.Verdict;
import io.tickwell.v1.AddTaskRequest;
import io.tickwell.v1.AddTaskResponse;
import io.tickwell.v1.BatchAddTasksRequest;
import io.tickwell.v1.BatchAddTasksResponse;
import io.tickwell.v1.BatchCancelTasksRequest;
import io.tickwell.v1.BatchCancelTasksResponse;
import io.tickwell.v1.BatchGetTasksRequest;
import io.tickwell.v1.BatchGetTasksResponse;
import io.tickwell.v1.CancelTaskRequest;
import io.tickwell.v1.CancelTaskResponse;
import io.tickwell.v1.Error;
import io.tickwell.v1.GetTaskRequest;
import io.tickwell.v1.GetTaskResponse;
import io.tickwell.v1.RescheduleTaskRequest;
import io.tickwell.v1.RescheduleTaskResponse;
import io.tickwell.v1.RetryTaskRequest;
import io.tickwell.v1.RetryTaskResponse;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.BiFunction;
import java.util.function.Function;

/**
 * The calls that name tasks, singly and in batches. A single call is a batch of one that shows its
 * task.
 */
final class TaskGateway {
  /** What differs between the kinds of request. */
  private record Kind<Q>(
      Function<Q, TaskKey> checkedKey, BiFunction<List<Q>, String, ShardRequest.Builder> compose) {}

  private final Leaders leaders;
  private final ClusterClock clock;

  private final Kind<CancelTaskRequest> cancels =
      new Kind<>(
          request -> {
            Checks.cancel(request);
            return TaskKey.of(request.getQueue(), request.getId());
          },
          (items, requestId) ->
              ShardRequest.newBuilder()
                  .setCancel(
                      BatchCancelTasksRequest.newBuilder()
                          .addAllRequests(items)
                          .setRequestId(requestId)));

  private final Kind<GetTaskRequest> gets =
      new Kind<>(
          request -> {
            Checks.get(request);
            return TaskKey.of(request.getQueue(), request.getId());
          },
          (items, unused) ->
              ShardRequest.newBuilder()
                  .setGet(BatchGetTasksRequest.newBuilder().addAllRequests(items)));

  TaskGateway(Leaders leaders, ClusterClock clock) {
    this.leaders = leaders;
    this.clock = clock;
  }

  CompletableFuture<AddTaskResponse> add(AddTaskRequest request, Scope scope) {
    return single(adds(), request, request.getRequestId(), scope)
        .thenApply(verdict -> Verdicts.added(request, verdict));
  }

  CompletableFuture<CancelTaskResponse> cancel(CancelTaskRequest request, Scope scope) {
    return single(cancels, request, request.getRequestId(), scope)
        .thenApply(verdict -> Verdicts.cancelled(request, verdict));
  }

  CompletableFuture<RescheduleTaskResponse> reschedule(RescheduleTaskRequest request, Scope scope) {
    Kind<RescheduleTaskRequest> kind =
        new Kind<>(
            this::checkedMove,
            (items, unused) ->
                ShardRequest.newBuilder()
                    .setReschedule(
                        request.toBuilder().setRequestId(checkedOrNew(request.getRequestId()))));
    return single(kind, request, "", scope)
        .thenApply(
            verdict ->
                RescheduleTaskResponse.newBuilder()
                    .setTask(Verdicts.task(request.getQueue(), request.getId(), verdict))
                    .build());
  }

  CompletableFuture<RetryTaskResponse> retry(RetryTaskRequest request, Scope scope) {
    Kind<RetryTaskRequest> kind =
        new Kind<>(
            TaskGateway::checkedRetry,
            (items, unused) ->
                ShardRequest.newBuilder()
                    .setRetry(
                        request.toBuilder().setRequestId(checkedOrNew(request.getRequestId()))));
    return single(kind, request, "", scope)
        .thenApply(
            verdict ->
                RetryTaskResponse.newBuilder()
                    .setTask(Verdicts.task(request.getQueue(), request.getId(), verdict))
                    .build());
  }

  CompletableFuture<GetTaskResponse> get(GetTaskRequest request, Scope scope) {
    return single(gets, request, "", scope)
        .thenApply(
            verdict ->
                GetTaskResponse.newBuilder()
                    .setTask(Verdicts.task(request.getQueue(), request.getId(), verdict))
                    .build());
  }

  CompletableFuture<BatchAddTasksResponse> addAll(BatchAddTasksRequest request, Scope scope) {
    Checks.batch("requests", request.getRequestsCount(), request.getSerializedSize());
    return batch(
            adds(),
            request.getRequestsList(),
            request.getRequestId(),
            scope,
            (item, verdict) -> Verdicts.addedInBatch(verdict),
            error -> BatchAddTasksResponse.Result.newBuilder().setError(error).build())
        .thenApply(results -> BatchAddTasksResponse.newBuilder().addAllResults(results).build());
  }

  CompletableFuture<BatchCancelTasksResponse> cancelAll(
      BatchCancelTasksRequest request, Scope scope) {
    Checks.batch("requests", request.getRequestsCount(), request.getSerializedSize());
    return batch(
            cancels,
            request.getRequestsList(),
            request.getRequestId(),
            scope,
            (item, verdict) -> Verdicts.cancelledInBatch(verdict),
            error -> BatchCancelTasksResponse.Result.newBuilder().setError(error).build())
        .thenApply(results -> BatchCancelTasksResponse.newBuilder().addAllResults(results).build());
  }

  CompletableFuture<BatchGetTasksResponse> getAll(BatchGetTasksRequest request, Scope scope) {
    Checks.batch("requests", request.getRequestsCount(), request.getSerializedSize());
    return batch(
            gets,
            request.getRequestsList(),
            "",
            scope,
            (item, verdict) ->
                BatchGetTasksResponse.Result.newBuilder()
                    .setTask(Verdicts.task(item.getQueue(), item.getId(), verdict))
                    .build(),
            error -> BatchGetTasksResponse.Result.newBuilder().setError(error).build())
        .thenApply(results -> BatchGetTasksResponse.newBuilder().addAllResults(results).build());
  }

  /** The keys that another node's request names, once it has passed the same checks. */
  List<TaskKey> checkedKeys(ShardRequest request) {
    if (request.hasReschedule() || request.hasRetry()) {
      return List.of(
          request.hasRetry()
              ? checkedRetry(request.getRetry())
              : checkedMove(request.getReschedule()));
    }
    return Streams.concat(
            request.getAdd().getRequestsList().stream().map(adds().checkedKey),
            request.getCancel().getRequestsList().stream().map(cancels.checkedKey),
            request.getGet().getRequestsList().stream().map(gets.checkedKey))
        .toList();
  }

  /** A node repeats a call when the leader changes, so every call needs an id. */
  static String checkedOrNew(String requestId) {
    Checks.requestId(requestId);
    ThreadLocalRandom random = ThreadLocalRandom.current();
    return requestId.isEmpty()
        ? new UUID(random.nextLong(), random.nextLong()).toString()
        : requestId;
  }

  private TaskKey checkedMove(RescheduleTaskRequest request) {
    Checks.reschedule(request, clock.micros() / 1000);
    return TaskKey.of(request.getQueue(), request.getId());
  }

  private static TaskKey checkedRetry(RetryTaskRequest request) {
    Checks.retry(request);
    return TaskKey.of(request.getQueue(), request.getId());
  }

  private Kind<AddTaskRequest> adds() {
    long now = clock.micros() / 1000;
    return new Kind<>(
        request -> {
          Checks.add(request, now);
          if (request.hasCron()) {
            CronSchedule.parse(request.getCron().getExpression(), request.getCron().getZone());
          }
          return TaskKey.of(request.getQueue(), request.getId());
        },
        (items, requestId) ->
            ShardRequest.newBuilder()
                .setAdd(
                    BatchAddTasksRequest.newBuilder()
                        .addAllRequests(items)
                        .setRequestId(requestId)));
  }

  private <Q> CompletableFuture<Verdict> single(
      Kind<Q> kind, Q request, String ownId, Scope scope) {
    Scatter<Q> scatter = new Scatter<>(leaders);
    scatter.add(0, kind.checkedKey.apply(request), request);
    String requestId = ownId.isEmpty() ? checkedOrNew("") : "";
    List<Verdict> verdicts = new ArrayList<>(1);
    return scatter
        .send(
            scope,
            items -> kind.compose.apply(items, requestId).setShowTasks(true),
            (places, reply, failure) -> verdicts.addAll(requireNonNull(reply).getVerdictsList()))
        .thenApply(
            unused -> {
              Error refusal = Verdicts.refusal(verdicts.get(0));
              if (refusal != null) {
                throw Verdicts.exception(refusal);
              }
              return verdicts.get(0);
            });
  }

  private <Q, R> CompletableFuture<List<R>> batch(
      Kind<Q> kind,
      List<Q> requests,
      String givenId,
      Scope scope,
      BiFunction<Q, Verdict, R> succeeded,
      Function<Error, R> failed) {
    String requestId = checkedOrNew(givenId);
    List<R> results =
        new ArrayList<>(
            Collections.nCopies(requests.size(), failed.apply(Error.getDefaultInstance())));
    Scatter<Q> scatter = new Scatter<>(leaders);
    for (int i = 0; i < requests.size(); i++) {
      try {
        scatter.add(i, kind.checkedKey.apply(requests.get(i)), requests.get(i));
      } catch (IllegalArgumentException e) {
        results.set(i, failed.apply(Verdicts.error(Scope.invalid(e))));
      }
    }
    return scatter
        .send(
            scope,
            items -> kind.compose.apply(items, requestId),
            (places, reply, failure) -> {
              for (int i = 0; i < places.size(); i++) {
                int place = places.getInt(i);
                Error error =
                    reply == null
                        ? Verdicts.error(failure)
                        : Verdicts.refusal(reply.getVerdicts(i));
                results.set(
                    place,
                    error != null
                        ? failed.apply(error)
                        : succeeded.apply(
                            requests.get(place), requireNonNull(reply).getVerdicts(i)));
              }
            })
        .thenApply(unused -> results);
  }
}
