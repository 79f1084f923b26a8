package io.tickwell.server.api;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.common.collect.Lists;
import io.grpc.Status;
import io.grpc.stub.StreamObserver;
import io.tickwell.peer.v1.ShardReply;
import io.tickwell.peer.v1.ShardRequest;
import io.tickwell.protocol.Checks;
import io.tickwell.protocol.Times;
import io.tickwell.server.cluster.Cluster;
import io.tickwell.v1.AdminServiceGrpc;
import io.tickwell.v1.GetClusterRequest;
import io.tickwell.v1.GetClusterResponse;
import io.tickwell.v1.GetQueueRequest;
import io.tickwell.v1.GetQueueResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** {@code tickwell.v1.AdminService}. */
final class AdminApi extends AdminServiceGrpc.AdminServiceImplBase {
  private final Cluster cluster;
  private final Leaders leaders;

  AdminApi(Cluster cluster, Leaders leaders) {
    this.cluster = cluster;
    this.leaders = leaders;
  }

  @Override
  public void getCluster(GetClusterRequest request, StreamObserver<GetClusterResponse> observer) {
    Scope.answer(observer, scope -> completedFuture(cluster.describe()));
  }

  @Override
  public void getQueue(GetQueueRequest request, StreamObserver<GetQueueResponse> observer) {
    Scope.answer(observer, scope -> count(request.getQueue(), scope));
  }

  private CompletableFuture<GetQueueResponse> count(String queue, Scope scope) {
    Checks.queue(queue);
    List<CompletableFuture<ShardReply>> replies = new ArrayList<>();
    for (int shard : cluster.table().ids()) {
      ShardRequest request = ShardRequest.newBuilder().setShard(shard).setCountQueue(queue).build();
      replies.add(scope.own(leaders.anywhere(request, scope.deadline())));
    }
    return CompletableFuture.allOf(replies.toArray(CompletableFuture<?>[]::new))
        .thenApply(unused -> sum(queue, Lists.transform(replies, CompletableFuture::join)));
  }

  private GetQueueResponse sum(String queue, List<ShardReply> replies) {
    if (replies.stream().noneMatch(ShardReply::hasCounts)) {
      throw Status.NOT_FOUND
          .withDescription("queue %s has never been used".formatted(queue))
          .asRuntimeException();
    }
    GetQueueResponse.Builder sum =
        GetQueueResponse.newBuilder().setQueue(queue).setSettings(cluster.map().getQueueDefaults());
    long oldestMillis = 0;
    for (ShardReply reply : replies) {
      ShardReply.QueueCounts counts = reply.getCounts();
      sum.setScheduled(sum.getScheduled() + counts.getScheduled())
          .setFiring(sum.getFiring() + counts.getFiring())
          .setDead(sum.getDead() + counts.getDead());
      oldestMillis = Math.max(oldestMillis, counts.getOldestOverdueMillis());
    }
    return sum.setOldestOverdue(Times.toProto(Duration.ofMillis(oldestMillis))).build();
  }
}
