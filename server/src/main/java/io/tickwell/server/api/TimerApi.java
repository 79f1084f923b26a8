package io.tickwell.server.api;

import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.StreamObserver;
import io.tickwell.client.routing.Router;
import io.tickwell.server.cluster.Cluster;
import io.tickwell.v1.AckRequest;
import io.tickwell.v1.AckResponse;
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
import io.tickwell.v1.ExtendRequest;
import io.tickwell.v1.ExtendResponse;
import io.tickwell.v1.FailRequest;
import io.tickwell.v1.FailResponse;
import io.tickwell.v1.GetTaskRequest;
import io.tickwell.v1.GetTaskResponse;
import io.tickwell.v1.ListTasksRequest;
import io.tickwell.v1.ListTasksResponse;
import io.tickwell.v1.PullRequest;
import io.tickwell.v1.PullResponse;
import io.tickwell.v1.RescheduleTaskRequest;
import io.tickwell.v1.RescheduleTaskResponse;
import io.tickwell.v1.RetryTaskRequest;
import io.tickwell.v1.RetryTaskResponse;
import io.tickwell.v1.SubscribeRequest;
import io.tickwell.v1.SubscribeResponse;
import io.tickwell.v1.TimerServiceGrpc;

/** {@code tickwell.v1.TimerService}. */
final class TimerApi extends TimerServiceGrpc.TimerServiceImplBase {
  private final Cluster cluster;
  private final Router router;
  private final Leaders leaders;
  private final TaskGateway tasks;
  private final TokenGateway tokens;

  TimerApi(Cluster cluster, Router router, Leaders leaders, TaskGateway tasks) {
    this.cluster = cluster;
    this.router = router;
    this.leaders = leaders;
    this.tasks = tasks;
    tokens = new TokenGateway(leaders);
  }

  @Override
  public void addTask(AddTaskRequest request, StreamObserver<AddTaskResponse> observer) {
    Scope.answer(observer, scope -> tasks.add(request, scope));
  }

  @Override
  public void cancelTask(CancelTaskRequest request, StreamObserver<CancelTaskResponse> observer) {
    Scope.answer(observer, scope -> tasks.cancel(request, scope));
  }

  @Override
  public void rescheduleTask(
      RescheduleTaskRequest request, StreamObserver<RescheduleTaskResponse> observer) {
    Scope.answer(observer, scope -> tasks.reschedule(request, scope));
  }

  @Override
  public void retryTask(RetryTaskRequest request, StreamObserver<RetryTaskResponse> observer) {
    Scope.answer(observer, scope -> tasks.retry(request, scope));
  }

  @Override
  public void listTasks(ListTasksRequest request, StreamObserver<ListTasksResponse> observer) {
    Scope.answer(observer, scope -> new TaskListing(request).read(leaders, scope));
  }

  @Override
  public void getTask(GetTaskRequest request, StreamObserver<GetTaskResponse> observer) {
    Scope.answer(observer, scope -> tasks.get(request, scope));
  }

  @Override
  public void batchAddTasks(
      BatchAddTasksRequest request, StreamObserver<BatchAddTasksResponse> observer) {
    Scope.answer(observer, scope -> tasks.addAll(request, scope));
  }

  @Override
  public void batchCancelTasks(
      BatchCancelTasksRequest request, StreamObserver<BatchCancelTasksResponse> observer) {
    Scope.answer(observer, scope -> tasks.cancelAll(request, scope));
  }

  @Override
  public StreamObserver<BatchAddTasksRequest> streamAddTasks(
      StreamObserver<BatchAddTasksResponse> observer) {
    return new CallSeries<>(observer, tasks::addAll).start();
  }

  @Override
  public StreamObserver<BatchCancelTasksRequest> streamCancelTasks(
      StreamObserver<BatchCancelTasksResponse> observer) {
    return new CallSeries<>(observer, tasks::cancelAll).start();
  }

  @Override
  public void batchGetTasks(
      BatchGetTasksRequest request, StreamObserver<BatchGetTasksResponse> observer) {
    Scope.answer(observer, scope -> tasks.getAll(request, scope));
  }

  @Override
  public void pull(PullRequest request, StreamObserver<PullResponse> observer) {
    Scope.answer(observer, scope -> new PullCall(leaders, request, scope).start());
  }

  @Override
  public void ack(AckRequest request, StreamObserver<AckResponse> observer) {
    Scope.answer(
        observer,
        scope ->
            tokens
                .ack(request, scope)
                .thenApply(stale -> AckResponse.newBuilder().addAllStaleTokens(stale).build()));
  }

  @Override
  public void fail(FailRequest request, StreamObserver<FailResponse> observer) {
    Scope.answer(
        observer,
        scope ->
            tokens
                .fail(request, scope)
                .thenApply(stale -> FailResponse.newBuilder().addAllStaleTokens(stale).build()));
  }

  @Override
  public void extend(ExtendRequest request, StreamObserver<ExtendResponse> observer) {
    Scope.answer(
        observer,
        scope ->
            tokens
                .extend(request, scope)
                .thenApply(stale -> ExtendResponse.newBuilder().addAllStaleTokens(stale).build()));
  }

  @Override
  public StreamObserver<SubscribeRequest> subscribe(StreamObserver<SubscribeResponse> observer) {
    return new Subscription(
            (ServerCallStreamObserver<SubscribeResponse>) observer, cluster, leaders, router)
        .start();
  }
}
