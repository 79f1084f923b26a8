package io.tickwell.server.cluster;

import static com.google.common.base.Preconditions.checkState;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.common.util.concurrent.Uninterruptibles;
import io.tickwell.peer.v1.NodeStatus;
import io.tickwell.replica.rows.EpochEndedException;
import io.tickwell.server.raft.RaftNode;
import io.tickwell.server.raft.storage.Quarantine;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The node's rounds: it probes the others, acts on what they say, and keeps leaderships spread. */
public final class Steward implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Steward.class);
  private static final long STARTING_ROUND_MILLIS = 50;
  private static final int STARTING_ROUNDS = 200;
  private static final long ROUND_MILLIS = 500;

  /** A transfer holds up writes, so one that failed is not repeated at once. */
  private static final long TRANSFER_PAUSE_NANOS = SECONDS.toNanos(3);

  private final Map<String, Long> lastTransferNanos = new HashMap<>();
  private final CountDownLatch stop = new CountDownLatch(1);
  private final Cluster cluster;
  private final Peers peers;
  private final RaftNode raft;
  private final Readiness readiness;
  private final Thread thread;

  public Steward(
      Cluster cluster,
      Peers peers,
      RaftNode raft,
      Readiness readiness,
      Consumer<Throwable> onFailure) {
    this.cluster = cluster;
    this.peers = peers;
    this.raft = raft;
    this.readiness = readiness;
    thread = new Thread(this::run, "tickwell-steward");
    thread.setDaemon(true);
    thread.setUncaughtExceptionHandler((unused, cause) -> onFailure.accept(cause));
  }

  public void start() {
    thread.start();
  }

  /** Hands this node's leaderships to others, which is far quicker than their electing one. */
  @Override
  public void close() {
    cluster.leave();
    stop.countDown();
    Uninterruptibles.joinUninterruptibly(thread);
    readiness.stopping();
    List<CompletableFuture<Boolean>> transfers = new ArrayList<>();
    for (Group group : cluster.groups()) {
      if (cluster.replica(group).isLeader()) {
        heir(group).ifPresent(heir -> transfers.add(transfer(group, heir)));
      }
    }
    transfers.forEach(CompletableFuture::join);
  }

  private void run() {
    long pause = 0;
    for (int round = 0;
        !Uninterruptibles.awaitUninterruptibly(stop, pause, MILLISECONDS);
        round++) {
      checkState(!raft.hasDeadReplica(), "a Raft group has stopped; the log above says why");
      peers.probe();
      refresh();
      cluster.groups().stream().filter(this::mayTransfer).forEach(this::review);
      readiness.observe(cluster.obstacle(), System.nanoTime());
      pause =
          readiness.first().isDone() || round > STARTING_ROUNDS
              ? ROUND_MILLIS
              : STARTING_ROUND_MILLIS;
    }
  }

  private void refresh() {
    try {
      cluster.refresh();
    } catch (EpochEndedException e) {
      LOG.debug("a replica is taking in a snapshot", e);
    } catch (IOException e) {
      throw new UncheckedIOException(e.getMessage(), e);
    }
  }

  private boolean mayTransfer(Group group) {
    Long last = lastTransferNanos.get(group.name());
    return cluster.replica(group).isLeader()
        && (last == null || System.nanoTime() - last > TRANSFER_PAUSE_NANOS);
  }

  private void review(Group group) {
    long term = cluster.replica(group).term();
    boolean fencedOut =
        peers.statuses().stream()
            .mapToLong(peer -> peer.getFencesOrDefault(group.name(), -1))
            .anyMatch(fence -> fence >= term && fence != Quarantine.UNKNOWN);
    if (fencedOut) {
      // A replica that is being rebuilt follows only a leader that was elected without it.
      heir(group).ifPresent(heir -> transfer(group, heir));
      return;
    }
    String preferred = group.preferredLeader();
    if (preferred != null && canLead(preferred)) {
      // Its last word may be from before it handed this very shard over, to stop.
      peers.probe(preferred).join();
      if (canLead(preferred)) {
        transfer(group, preferred);
      }
    }
  }

  /** Another member whose replica is whole, and if possible one that has caught up. */
  private Optional<String> heir(Group group) {
    return peers.statuses().stream()
        .filter(peer -> peer.containsTerms(group.name()))
        .max(Comparator.comparing(NodeStatus::getCaughtUp))
        .map(NodeStatus::getNodeId);
  }

  /** False for this node itself. */
  private boolean canLead(String nodeId) {
    NodeStatus status = peers.status(nodeId);
    return status != null && status.getCaughtUp();
  }

  private CompletableFuture<Boolean> transfer(Group group, String nodeId) {
    LOG.info("handing {} to node {}", group.name(), nodeId);
    lastTransferNanos.put(group.name(), System.nanoTime());
    return cluster.replica(group).transferTo(nodeId);
  }
}
