package io.tickwell.server.cluster;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.common.util.concurrent.Uninterruptibles;
import io.tickwell.peer.v1.NodeStatus;
import io.tickwell.replica.rows.EpochEndedException;
import io.tickwell.server.raft.RaftNode;
import io.tickwell.stored.v1.ClusterMap;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The node's rounds: it probes the others, follows the catalog and keeps leaderships spread. */
public final class Steward implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Steward.class);
  private static final long STARTING_ROUND_MILLIS = 50;
  private static final long ROUND_MILLIS = 500;

  /** A transfer holds up writes, so one that failed is not repeated at once. */
  private static final long TRANSFER_PAUSE_NANOS = SECONDS.toNanos(3);

  private final Map<Integer, Long> lastTransferNanos = new HashMap<>();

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
    for (ClusterMap.Shard shard : cluster.map().getShardsList()) {
      if (cluster.epoch(shard.getId()) != null) {
        shard.getReplicasList().stream()
            .filter(this::canLead)
            .findFirst()
            .ifPresent(heir -> transfers.add(transfer(shard, heir)));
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
      refreshCatalog();
      balance();
      readiness.observe(cluster.obstacle(), System.nanoTime());
      pause = readiness.first().isDone() || round > 200 ? ROUND_MILLIS : STARTING_ROUND_MILLIS;
    }
  }

  private void refreshCatalog() {
    try {
      cluster.catalog().refresh();
    } catch (EpochEndedException e) {
      LOG.debug("the catalog is taking in a snapshot", e);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void balance() {
    long now = System.nanoTime();
    for (ClusterMap.Shard shard : cluster.map().getShardsList()) {
      String preferred = shard.getReplicas(0);
      Long last = lastTransferNanos.get(shard.getId());
      if (cluster.epoch(shard.getId()) != null
          && canLead(preferred)
          && (last == null || now - last > TRANSFER_PAUSE_NANOS)) {
        // Its last word may be from before it handed this very shard over, to stop.
        peers.probe(preferred).join();
        if (canLead(preferred)) {
          lastTransferNanos.put(shard.getId(), now);
          transfer(shard, preferred);
        }
      }
    }
  }

  /** False for this node itself. */
  private boolean canLead(String nodeId) {
    NodeStatus status = peers.status(nodeId);
    return status != null && status.getCaughtUp();
  }

  private CompletableFuture<Boolean> transfer(ClusterMap.Shard shard, String nodeId) {
    LOG.info("handing shard {} to node {}", shard.getId(), nodeId);
    return requireNonNull(cluster.shards().get(shard.getId())).replica().transferTo(nodeId);
  }
}
