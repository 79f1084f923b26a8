package io.tickwell.server.cluster;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.common.collect.Lists;
import io.grpc.ManagedChannel;
import io.grpc.Status;
import io.grpc.stub.StreamObserver;
import io.tickwell.client.routing.Router;
import io.tickwell.peer.v1.NodeStatus;
import io.tickwell.peer.v1.PeerServiceGrpc;
import io.tickwell.peer.v1.ProbeRequest;
import io.tickwell.protocol.Times;
import io.tickwell.server.clock.ClusterClock;
import io.tickwell.server.clock.Reading;
import io.tickwell.stored.v1.ClusterMap.Member;
import io.tickwell.stored.v1.NodeRecord;
import io.tickwell.v1.GetClusterResponse;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What each of the other nodes last said of itself. */
public final class Peers {
  private static final Logger LOG = LoggerFactory.getLogger(Peers.class);
  private static final long PROBE_TIMEOUT_MILLIS = 2000;

  private final Map<String, Peer> byId = new TreeMap<>();
  private final DataDirectory data;
  private final Router router;
  private volatile boolean starting;

  public Peers(DataDirectory data, Router router) {
    this.data = data;
    this.router = router;
    NodeRecord node = data.record();
    for (Member member : node.getMap().getMembersList()) {
      if (!member.getId().equals(node.getNodeId())) {
        byId.put(member.getId(), new Peer(member));
      }
    }
  }

  /**
   * Before a first start, asks the nodes that are already running whether they expect this one.
   *
   * @throws IOException with a message for the user
   */
  public void requireAgreement() throws IOException {
    starting = true;
    probe().join();
    starting = false;
    for (Peer peer : byId.values()) {
      if (peer.disagreement != null) {
        throw new IOException("--peers is wrong: " + peer.disagreement);
      }
    }
  }

  /** Asks each node that is not being asked. The future ends with the last answer or failure. */
  CompletableFuture<Void> probe() {
    return CompletableFuture.allOf(
        byId.values().stream().map(Peer::probe).toArray(CompletableFuture<?>[]::new));
  }

  CompletableFuture<?> probe(String id) {
    return requireNonNull(byId.get(id)).probe();
  }

  /** Null unless the node answered its latest probe. */
  @Nullable NodeStatus status(String id) {
    Peer peer = byId.get(id);
    Answer answer = peer == null ? null : peer.answer;
    return answer == null ? null : answer.status();
  }

  /** Of the nodes that answered their latest probes. */
  List<NodeStatus> statuses() {
    return Lists.transform(answers(), Answer::status);
  }

  void describe(GetClusterResponse.Node.Builder node, ClusterClock clock) {
    Peer peer = requireNonNull(byId.get(node.getId()));
    Answer answer = peer.answer;
    node.setVersion(peer.version);
    if (answer != null) {
      node.setUp(true)
          .setDiskFull(answer.status().getDiskFull())
          .setClockOffset(Times.toProto(clock.errorOf(answer.wall())));
    }
  }

  void updateClock(ClusterClock clock) {
    List<Answer> answers = answers();
    clock.update(
        Lists.transform(answers, Answer::wall),
        answers.stream()
            .filter(answer -> answer.status().hasClusterMicros())
            .map(Answer::clusterTime)
            .toList());
  }

  private List<Answer> answers() {
    List<Answer> answers = new ArrayList<>(byId.size());
    for (Peer peer : byId.values()) {
      Answer answer = peer.answer;
      if (answer != null) {
        answers.add(answer);
      }
    }
    return answers;
  }

  private record Answer(NodeStatus status, Reading wall, long nanos) {
    Reading clusterTime() {
      long difference = status.getClusterMicros() - status.getWallMicros();
      return new Reading(wall.least() + difference, wall.most() + difference);
    }
  }

  private final class Peer {
    private final Member member;
    private CompletableFuture<Boolean> probing = completedFuture(true);
    private volatile @Nullable Answer answer;
    private volatile @Nullable String disagreement;
    private volatile String version = "";

    Peer(Member member) {
      this.member = member;
    }

    CompletableFuture<Boolean> probe() {
      if (probing.isDone()) {
        CompletableFuture<Boolean> done = new CompletableFuture<>();
        probing = done;
        long sentNanos = System.nanoTime();
        ManagedChannel channel = router.nodeChannel(member.getAddress());
        // gRPC would wait up to two minutes before trying a returning node again.
        channel.resetConnectBackoff();
        PeerServiceGrpc.newStub(channel)
            .withDeadlineAfter(PROBE_TIMEOUT_MILLIS, MILLISECONDS)
            .probe(
                ProbeRequest.getDefaultInstance(),
                new StreamObserver<>() {
                  @Override
                  public void onNext(NodeStatus status) {
                    heard(status, sentNanos);
                  }

                  @Override
                  public void onError(Throwable failure) {
                    if (answer != null) {
                      LOG.warn(
                          "node {} at {} is not answering", member.getId(), member.getAddress());
                    }
                    answer = null;
                    if (Status.fromThrowable(failure).getCode() == Status.Code.DEADLINE_EXCEEDED) {
                      // TCP takes many minutes to give up on a host that has vanished.
                      channel.enterIdle();
                    }
                    done.complete(false);
                  }

                  @Override
                  public void onCompleted() {
                    done.complete(true);
                  }
                });
      }
      return probing;
    }

    private void heard(NodeStatus status, long sentNanos) {
      long now = System.nanoTime();
      Answer last = answer;
      String problem = problemWith(status);
      if (problem != null && !problem.equals(disagreement) && !starting) {
        LOG.warn("ignoring node {}: {}", member.getId(), problem);
      } else if (problem == null && last == null) {
        LOG.info("node {} at {} is up", member.getId(), member.getAddress());
      }
      Reading wall = Reading.of(status.getWallMicros(), sentNanos, now);
      disagreement = problem;
      answer =
          problem != null
              ? null
              : new Answer(
                  status,
                  last == null ? wall : wall.refinedBy(last.wall(), now - last.nanos()),
                  now);
      version = status.getVersion();
    }

    private @Nullable String problemWith(NodeStatus status) {
      String clusterId = data.record().getMap().getClusterId();
      if (!status.getNodeId().equals(member.getId())) {
        return "the node at %s is %s, not %s"
            .formatted(member.getAddress(), status.getNodeId(), member.getId());
      }
      if (!status.getFoundersList().equals(data.record().getFoundersList())) {
        return "node %s was started with --peers %s"
            .formatted(member.getId(), Genesis.describe(status.getFoundersList()));
      }
      if (!clusterId.isEmpty()
          && !status.getClusterId().isEmpty()
          && !clusterId.equals(status.getClusterId())) {
        return "its data is that of cluster %s, not %s".formatted(status.getClusterId(), clusterId);
      }
      return null;
    }
  }
}
