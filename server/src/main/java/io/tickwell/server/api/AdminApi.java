package io.tickwell.server.api;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.grpc.stub.StreamObserver;
import io.tickwell.server.cluster.Cluster;
import io.tickwell.v1.AdminServiceGrpc;
import io.tickwell.v1.DeleteQueueRequest;
import io.tickwell.v1.DeleteQueueResponse;
import io.tickwell.v1.GetClusterRequest;
import io.tickwell.v1.GetClusterResponse;
import io.tickwell.v1.GetQueueRequest;
import io.tickwell.v1.GetQueueResponse;
import io.tickwell.v1.ListQueuesRequest;
import io.tickwell.v1.ListQueuesResponse;
import io.tickwell.v1.PurgeQueueRequest;
import io.tickwell.v1.PurgeQueueResponse;
import io.tickwell.v1.RetryDeadTasksRequest;
import io.tickwell.v1.RetryDeadTasksResponse;
import io.tickwell.v1.UpdateQueueRequest;
import io.tickwell.v1.UpdateQueueResponse;

/** {@code tickwell.v1.AdminService}. */
final class AdminApi extends AdminServiceGrpc.AdminServiceImplBase {
  private final Cluster cluster;
  private final QueueGateway queues;

  AdminApi(Cluster cluster, QueueGateway queues) {
    this.cluster = cluster;
    this.queues = queues;
  }

  @Override
  public void getCluster(GetClusterRequest request, StreamObserver<GetClusterResponse> observer) {
    Scope.answer(observer, scope -> completedFuture(cluster.describe()));
  }

  @Override
  public void getQueue(GetQueueRequest request, StreamObserver<GetQueueResponse> observer) {
    Scope.answer(observer, scope -> queues.get(request, scope));
  }

  @Override
  public void listQueues(ListQueuesRequest request, StreamObserver<ListQueuesResponse> observer) {
    Scope.answer(observer, scope -> queues.list(request, scope));
  }

  @Override
  public void updateQueue(
      UpdateQueueRequest request, StreamObserver<UpdateQueueResponse> observer) {
    Scope.answer(observer, scope -> queues.update(request, scope));
  }

  @Override
  public void purgeQueue(PurgeQueueRequest request, StreamObserver<PurgeQueueResponse> observer) {
    Scope.answer(observer, scope -> queues.purge(request, scope));
  }

  @Override
  public void deleteQueue(
      DeleteQueueRequest request, StreamObserver<DeleteQueueResponse> observer) {
    Scope.answer(observer, scope -> queues.delete(request, scope));
  }

  @Override
  public void retryDeadTasks(
      RetryDeadTasksRequest request, StreamObserver<RetryDeadTasksResponse> observer) {
    Scope.answer(observer, scope -> queues.retryDead(request, scope));
  }
}
