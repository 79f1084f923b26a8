package io.tickwell.server.cluster;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.grpc.ManagedChannel;
import io.grpc.stub.StreamObserver;
import io.tickwell.client.routing.Router;
import io.tickwell.peer.v1.NodeStatus;
import io.tickwell.peer.v1.PeerServiceGrpc;
import io.tickwell.peer.v1.ProbeRequest;
import io.tickwell.stored.v1.ClusterMap.Member;
import io.tickwell.stored.v1.NodeRecord;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What each of the other nodes last said of itself. */
public final class Peers {
  private static final Logger LOG = LoggerFactory.getLogger(Peers.class);
  private static final long PROBE_TIMEOUT_MILLIS = 2000;

  private final Map<String, Peer> byId = new HashMap<>();
  private final List<Member> founders;
  private final Router router;

  public Peers(NodeRecord node, Router router) {
    this.router = router;
    founders = node.getFoundersList();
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
    probe().join();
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
    return peer == null ? null : peer.status;
  }

  String version(String id) {
    Peer peer = byId.get(id);
    return peer == null ? "" : peer.version;
  }

  private final class Peer {
    private final Member member;
    private CompletableFuture<Boolean> probing = completedFuture(true);
    private volatile @Nullable NodeStatus status;
    private volatile @Nullable String disagreement;
    private volatile String version = "";

    Peer(Member member) {
      this.member = member;
    }

    CompletableFuture<Boolean> probe() {
      if (probing.isDone()) {
        CompletableFuture<Boolean> done = new CompletableFuture<>();
        probing = done;
        ManagedChannel channel = router.nodeChannel(member.getAddress());
        // gRPC would wait up to two minutes before trying a returning node again.
        channel.resetConnectBackoff();
        PeerServiceGrpc.newStub(channel)
            .withDeadlineAfter(PROBE_TIMEOUT_MILLIS, MILLISECONDS)
            .probe(
                ProbeRequest.getDefaultInstance(),
                new StreamObserver<>() {
                  @Override
                  public void onNext(NodeStatus answer) {
                    heard(answer);
                  }

                  @Override
                  public void onError(Throwable failure) {
                    if (status != null) {
                      LOG.warn(
                          "node {} at {} is not answering", member.getId(), member.getAddress());
                    }
                    status = null;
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

    private void heard(NodeStatus answer) {
      String problem = null;
      if (!answer.getNodeId().equals(member.getId())) {
        problem =
            "the node at %s is %s, not %s"
                .formatted(member.getAddress(), answer.getNodeId(), member.getId());
      } else if (!answer.getFoundersList().equals(founders)) {
        problem =
            "node %s was started with --peers %s"
                .formatted(member.getId(), Genesis.describe(answer.getFoundersList()));
      }
      if (problem == null && status == null) {
        LOG.info("node {} at {} is up", member.getId(), member.getAddress());
      }
      disagreement = problem;
      status = problem == null ? answer : null;
      version = answer.getVersion();
    }
  }
}
