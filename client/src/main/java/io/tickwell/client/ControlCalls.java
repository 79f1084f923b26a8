package io.tickwell.client;

import io.grpc.MethodDescriptor;
import io.grpc.Status;
import io.tickwell.client.Calls.Call;
import io.tickwell.client.Calls.Effect;
import io.tickwell.client.batching.RequestIds;
import io.tickwell.client.routing.CallFailure;
import io.tickwell.client.routing.Router;
import io.tickwell.protocol.Limits;
import io.tickwell.v1.AdminServiceGrpc;
import io.tickwell.v1.DeleteQueueRequest;
import io.tickwell.v1.DeleteQueueResponse;
import io.tickwell.v1.GetClusterRequest;
import io.tickwell.v1.GetClusterResponse;
import io.tickwell.v1.GetQueueRequest;
import io.tickwell.v1.GetQueueResponse;
import io.tickwell.v1.ListQueuesRequest;
import io.tickwell.v1.PurgeQueueRequest;
import io.tickwell.v1.PurgeQueueResponse;
import io.tickwell.v1.RetryDeadTasksRequest;
import io.tickwell.v1.RetryDeadTasksResponse;
import io.tickwell.v1.TimerServiceGrpc;
import java.util.Optional;
import java.util.function.Function;

/** The calls on whole queues and on the cluster, which any node answers for all the shards. */
final class ControlCalls {
  private final Calls calls;
  private final Router router;
  private final RequestIds requestIds;

  ControlCalls(Calls calls, Router router, RequestIds requestIds) {
    this.calls = calls;
    this.router = router;
    this.requestIds = requestIds;
  }

  Call<?, GetClusterResponse> cluster() {
    return call(
        Effect.READS,
        AdminServiceGrpc.getGetClusterMethod(),
        GetClusterRequest.getDefaultInstance(),
        Function.identity());
  }

  Call<?, Page<QueueInfo>> queues(String pageToken) {
    return call(
        Effect.READS,
        AdminServiceGrpc.getListQueuesMethod(),
        ListQueuesRequest.newBuilder()
            .setPageSize(Limits.QUEUES_PER_PAGE)
            .setPageToken(pageToken)
            .build(),
        page ->
            new Page<>(
                page.getQueuesList().stream().map(QueueInfo::new).toList(),
                page.getNextPageToken()));
  }

  Call<?, Page<TaskInfo>> tasks(String queue, TaskQuery query) {
    return call(
        Effect.READS,
        TimerServiceGrpc.getListTasksMethod(),
        query.request.toBuilder().setQueue(queue).build(),
        page ->
            new Page<>(
                page.getTasksList().stream().map(TaskInfo::new).toList(), page.getNextPageToken()));
  }

  Call<?, GetQueueResponse> get(GetQueueRequest request) {
    return call(Effect.READS, AdminServiceGrpc.getGetQueueMethod(), request, Function.identity());
  }

  Call<?, Optional<QueueInfo>> info(String queue) {
    return find(queue, found -> found.map(QueueInfo::new));
  }

  Call<?, QueueStats> stats(String queue) {
    return find(
        queue, found -> new QueueInfo(found.orElse(GetQueueResponse.getDefaultInstance())).stats());
  }

  Call<?, QueueSettings> update(String queue, QueueUpdate update) {
    return call(
        Effect.CHANGES,
        AdminServiceGrpc.getUpdateQueueMethod(),
        update.toRequest(queue, requestIds.next()),
        response -> new QueueSettings(response.getSettings()));
  }

  Call<?, Long> retryDead(String queue) {
    return call(
        Effect.CHANGES,
        AdminServiceGrpc.getRetryDeadTasksMethod(),
        RetryDeadTasksRequest.newBuilder().setQueue(queue).setRequestId(requestIds.next()).build(),
        RetryDeadTasksResponse::getRetried);
  }

  Call<?, Long> purge(String queue, boolean deadOnly) {
    return call(
        Effect.CHANGES,
        AdminServiceGrpc.getPurgeQueueMethod(),
        PurgeQueueRequest.newBuilder()
            .setQueue(queue)
            .setDeadOnly(deadOnly)
            .setRequestId(requestIds.next())
            .build(),
        PurgeQueueResponse::getRemoved);
  }

  Call<?, Long> delete(String queue) {
    return call(
        Effect.CHANGES,
        AdminServiceGrpc.getDeleteQueueMethod(),
        DeleteQueueRequest.newBuilder().setQueue(queue).setRequestId(requestIds.next()).build(),
        DeleteQueueResponse::getRemoved);
  }

  private <T> Call<?, T> find(String queue, Function<Optional<GetQueueResponse>, T> mapping) {
    GetQueueRequest request = GetQueueRequest.newBuilder().setQueue(queue).build();
    return calls.of(
        Effect.READS,
        deadline ->
            router
                .call(Router.ANY_NODE, AdminServiceGrpc.getGetQueueMethod(), request, deadline)
                .thenApply(Optional::of)
                .exceptionally(ControlCalls::emptyIfUnused),
        mapping);
  }

  private <Q, R, T> Call<R, T> call(
      Effect effect, MethodDescriptor<Q, R> method, Q request, Function<R, T> mapping) {
    return calls.of(
        effect, deadline -> router.call(Router.ANY_NODE, method, request, deadline), mapping);
  }

  private static Optional<GetQueueResponse> emptyIfUnused(Throwable thrown) {
    CallFailure failure = CallFailure.of(thrown);
    if (failure.getStatus().getCode() != Status.Code.NOT_FOUND) {
      throw failure;
    }
    return Optional.empty();
  }
}
