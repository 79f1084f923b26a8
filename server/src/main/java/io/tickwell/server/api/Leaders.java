package io.tickwell.server.api;

import static java.util.concurrent.CompletableFuture.failedFuture;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.grpc.Deadline;
import io.grpc.Metadata;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.tickwell.client.routing.Router;
import io.tickwell.peer.v1.PeerServiceGrpc;
import io.tickwell.peer.v1.ShardReply;
import io.tickwell.peer.v1.ShardRequest;
import io.tickwell.protocol.Routing;
import io.tickwell.protocol.ShardTable;
import io.tickwell.server.cluster.Cluster;
import io.tickwell.server.leader.control.Errands;
import io.tickwell.server.shard.Epoch;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** Gets a request to its shard's leader: this node, or another by way of the SDK's router. */
public final class Leaders {
  private final Cluster cluster;
  private final Router router;

  public Leaders(Cluster cluster, Router router) {
    this.cluster = cluster;
    this.router = router;
  }

  public Errands errands() {
    return new Errands(table().ids(), request -> anywhere(request, Deadline.after(1, SECONDS)));
  }

  ShardTable table() {
    return cluster.table();
  }

  /** Runs the request here, or says that this node did not act. */
  CompletableFuture<ShardReply> here(ShardRequest request) {
    Epoch epoch = cluster.epoch(request.getShard());
    return epoch == null ? failedFuture(notLeader(request.getShard())) : execute(epoch, request);
  }

  /** Follows the leadership until the deadline, so the request must be safe to repeat. */
  CompletableFuture<ShardReply> anywhere(ShardRequest request, Deadline deadline) {
    Epoch epoch = cluster.epoch(request.getShard());
    if (epoch == null) {
      return forward(request, deadline);
    }
    CompletableFuture<ShardReply> result = new CompletableFuture<>();
    relay(
        execute(epoch, request),
        result,
        failure -> {
          if (Status.fromThrowable(failure).getCode() == Status.Code.UNAVAILABLE) {
            relay(
                forward(request, deadline),
                result,
                next -> result.completeExceptionally(unsure(next)));
          } else {
            result.completeExceptionally(failure);
          }
        });
    return result;
  }

  /**
   * Sends every shard the request. The replies are in ring order, and one failure fails them all.
   */
  CompletableFuture<List<ShardReply>> everywhere(ShardRequest.Builder request, Scope scope) {
    List<CompletableFuture<ShardReply>> replies =
        table().ids().stream()
            .map(shard -> scope.own(anywhere(request.setShard(shard).build(), scope.deadline())))
            .toList();
    return CompletableFuture.allOf(replies.toArray(CompletableFuture<?>[]::new))
        .thenApply(unused -> replies.stream().map(CompletableFuture::join).toList());
  }

  /** The shard that puts changes to queues in order. */
  int firstShard() {
    return table().ids().get(0);
  }

  StatusRuntimeException notLeader(int shard) {
    Metadata trailers = new Metadata();
    trailers.put(Routing.LEADER, cluster.leaderOf(shard));
    return Status.UNAVAILABLE
        .withDescription("this node does not lead shard " + shard)
        .asRuntimeException(trailers);
  }

  private CompletableFuture<ShardReply> execute(Epoch epoch, ShardRequest request) {
    String full = request.hasAdd() ? cluster.fullNode(request.getShard()) : null;
    if (full == null) {
      return epoch.execute(request);
    }
    String problem =
        "the disk of node %s is nearly full; free space there, or finish or cancel tasks"
            .formatted(full);
    return failedFuture(Status.RESOURCE_EXHAUSTED.withDescription(problem).asRuntimeException());
  }

  private CompletableFuture<ShardReply> forward(ShardRequest request, Deadline deadline) {
    CompletableFuture<ShardReply> result = new CompletableFuture<>();
    relay(
        router.call(request.getShard(), PeerServiceGrpc.getExecuteMethod(), request, deadline),
        result,
        failure ->
            result.completeExceptionally(
                explain(request.getShard(), Status.fromThrowable(failure)).asRuntimeException()));
    return result;
  }

  /** After an attempt that may have acted, a refusal does not mean that nothing has changed. */
  private static StatusRuntimeException unsure(Throwable failure) {
    return Status.UNAVAILABLE
        .withDescription(Status.fromThrowable(failure).getDescription())
        .asRuntimeException();
  }

  private static Status explain(int shard, Status status) {
    return switch (status.getCode()) {
      case RESOURCE_EXHAUSTED, INVALID_ARGUMENT -> status;
      default ->
          Status.UNAVAILABLE.withDescription(
              "no leader of shard %d answered in time; a majority of its nodes must be up (%s)"
                  .formatted(shard, status.getDescription()));
    };
  }

  /** Passes a result on, and a cancellation back. */
  private static <T> void relay(
      CompletableFuture<T> from, CompletableFuture<T> to, Consumer<Throwable> onFailure) {
    to.whenComplete((value, failure) -> from.cancel(false));
    from.whenComplete(
        (value, failure) -> {
          if (failure == null) {
            to.complete(value);
          } else {
            onFailure.accept(failure);
          }
        });
  }
}
