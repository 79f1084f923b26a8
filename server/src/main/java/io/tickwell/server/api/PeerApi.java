package io.tickwell.server.api;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.common.collect.Iterables;
import io.grpc.stub.StreamObserver;
import io.tickwell.peer.v1.NodeStatus;
import io.tickwell.peer.v1.PeerServiceGrpc;
import io.tickwell.peer.v1.ProbeRequest;
import io.tickwell.peer.v1.ShardReply;
import io.tickwell.peer.v1.ShardRequest;
import io.tickwell.protocol.Checks;
import io.tickwell.protocol.Limits;
import io.tickwell.protocol.TaskKey;
import io.tickwell.protocol.Times;
import io.tickwell.server.cluster.Cluster;
import io.tickwell.server.leader.control.Updates;
import io.tickwell.stored.v1.QueueChange;
import java.time.Duration;
import java.util.List;

/**
 * What other nodes call. It shares the API's port, so it trusts a request no more than the API
 * does.
 */
final class PeerApi extends PeerServiceGrpc.PeerServiceImplBase {
  private final Cluster cluster;
  private final Leaders leaders;
  private final TaskGateway tasks;

  PeerApi(Cluster cluster, Leaders leaders, TaskGateway tasks) {
    this.cluster = cluster;
    this.leaders = leaders;
    this.tasks = tasks;
  }

  @Override
  public StreamObserver<ShardRequest> execute(StreamObserver<ShardReply> observer) {
    return new CallSeries<ShardRequest, ShardReply>(
            observer,
            (request, scope) -> {
              check(request);
              return scope.own(leaders.here(request));
            })
        .start();
  }

  @Override
  public void probe(ProbeRequest request, StreamObserver<NodeStatus> observer) {
    Scope.answer(observer, scope -> completedFuture(cluster.status()));
  }

  private static void check(QueueChange change) {
    Checks.queue(change.getQueue());
    if (change.hasConfigure()) {
      checkArgument(
          change.getConfigure().getName().equals(change.getQueue()),
          "the settings are another queue's");
      Updates.check(change.getConfigure().getSettings());
    }
  }

  private void check(ShardRequest request) {
    List<TaskKey> keys = tasks.checkedKeys(request);
    Checks.batch("requests", keys.size(), 0);
    checkArgument(keys.size() <= 1 || !request.getShowTasks(), "show_tasks is for a single task");
    checkArgument(
        keys.stream().allMatch(key -> cluster.table().shardOf(key) == request.getShard()),
        "a task belongs to another shard");
    Iterables.concat(
            request.getAck().getTokensList(),
            request.getFail().getTokensList(),
            request.getExtend().getTokensList())
        .forEach(token -> Checks.token("tokens", token));
    Checks.retryAfter(request.getFail().getRetryAfter());
    Checks.hold(request.getExtend().getHold());
    switch (request.getCallCase()) {
      case PULL -> {
        Checks.queue(request.getPull().getQueue());
        Checks.maxTasks(request.getPull().getMaxTasks());
        Checks.batch("max_bytes", 0, request.getPull().getMaxBytes());
        Checks.hold(Times.toProto(Duration.ofMillis(request.getPull().getHoldMillis())));
      }
      case WATCH -> Checks.queue(request.getWatch().getQueue());
      case COUNT_QUEUE -> Checks.queue(request.getCountQueue());
      case LIST -> {
        Checks.list(request.getList().getRequest());
        PageTokens.check(request.getList().getFrom());
      }
      case LIST_QUEUES ->
          Checks.atMost("limit", request.getListQueues().getLimit(), Limits.QUEUES_PER_PAGE + 1);
      case CLEAR_DEAD -> Checks.queue(request.getClearDead().getQueue());
      case PROPOSE -> {
        Checks.queue(request.getPropose().getQueue());
        Checks.requestId(request.getPropose().getRequestId());
        checkArgument(
            request.getShard() == leaders.firstShard(), "only the first shard takes proposals");
      }
      case OBEY -> check(request.getObey());
      case RECALL -> Checks.queue(request.getRecall().getQueue());
      case GRANT -> Checks.queue(request.getGrant().getRound().getQueue());
      default -> {}
    }
  }
}
