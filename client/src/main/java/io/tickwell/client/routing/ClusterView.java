package io.tickwell.client.routing;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.tickwell.protocol.ShardTable;
import io.tickwell.v1.GetClusterResponse;
import io.tickwell.v1.GetClusterResponse.Node;
import io.tickwell.v1.GetClusterResponse.Shard;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the addresses have said about the cluster, and the routes that follow. It does no I/O, and
 * takes the time as monotonic nanoseconds.
 *
 * <p>The first cluster to answer is ours for good: another would not know which calls have acted.
 * An address is used only while its latest answer names our cluster. Which node it is comes from
 * that answer too, because an advertised address may mean something else on the client's network.
 */
final class ClusterView {
  static final String NO_MAJORITY = "a majority of the nodes must be up";

  private static final long FIRST_ANSWER_GRACE = MILLISECONDS.toNanos(500);

  /** Longer than an election, so that a dead leader is replaced rather than forwarded to. */
  private static final long LOST_LEADER_GRACE = MILLISECONDS.toNanos(3000);

  private static final long LONGEST_PROBE_PAUSE = MILLISECONDS.toNanos(500);

  private static final class Peer {
    final String address;
    final boolean given;
    @Nullable GetClusterResponse answer;

    /** The node of our cluster that it last answered as, or empty. */
    String memberId = "";

    /** Why its latest probe failed, or empty. */
    String failure = "";

    boolean probing;
    boolean probed;
    long probedAt;
    long silentSince;

    Peer(String address, boolean given, long now) {
      this.address = address;
      this.given = given;
      silentSince = now;
    }
  }

  private final boolean mayForward;
  private final Map<String, Peer> peers = new LinkedHashMap<>();
  private final Map<String, String> advertised = new HashMap<>();
  private final Map<Integer, String> leaders = new HashMap<>();
  private String clusterId = "";
  private boolean everAnswered;
  private volatile @Nullable ShardTable ring;

  ClusterView(List<String> addresses, boolean mayForward, long now) {
    this.mayForward = mayForward;
    addresses.forEach(address -> peers.put(address, new Peer(address, true, now)));
  }

  @Nullable ShardTable ring() {
    return ring;
  }

  /** The addresses to probe now. Each must be reported as {@link #answered} or {@link #failed}. */
  synchronized List<String> startProbes(long now, long pause) {
    List<String> due = new ArrayList<>();
    for (Peer peer : peers.values()) {
      long backoff =
          peer.answer == null ? Math.min((now - peer.silentSince) / 8, LONGEST_PROBE_PAUSE) : 0;
      boolean rested = !peer.probed || now - peer.probedAt >= Math.max(pause, backoff);
      if (rested && !peer.probing && (peer.given || isNeeded(peer))) {
        peer.probing = true;
        peer.probed = true;
        peer.probedAt = now;
        due.add(peer.address);
      }
    }
    return due;
  }

  synchronized void answered(String address, GetClusterResponse answer, long now) {
    Peer peer = peer(address, now);
    everAnswered = true;
    peer.probing = false;
    peer.failure = "";
    peer.answer = answer;
    if (clusterId.isEmpty()) {
      clusterId = answer.getClusterId();
    }
    if (!clusterId.isEmpty() && clusterId.equals(answer.getClusterId())) {
      peer.memberId = answer.getNodeId();
      for (Node node : answer.getNodesList()) {
        advertised.put(node.getId(), node.getAddress());
        peer(node.getAddress(), now);
      }
      if (ring == null && answer.getShardsCount() > 0) {
        List<Shard> shards = answer.getShardsList();
        ring = new ShardTable(shards, Shard::getId, Shard::getFirstPoint);
      }
    }
    chooseLeaders();
  }

  synchronized void failed(String address, String reason, long now) {
    Peer peer = peer(address, now);
    peer.probing = false;
    peer.failure = reason;
    disconnected(address, now);
  }

  /** Whatever listens there next may be another node, so it must answer before it is used. */
  synchronized void disconnected(String address, long now) {
    Peer peer = peer(address, now);
    if (peer.answer != null) {
      peer.answer = null;
      peer.silentSince = now;
    }
  }

  /** Takes a node's word for who leads, until the next answer. */
  synchronized void hint(int shard, String leader) {
    if (!leader.isEmpty()) {
      leaders.put(shard, leader);
    }
  }

  synchronized @Nullable Route route(int shard, long now) {
    if (shard == Router.ANY_NODE) {
      return relay();
    }
    String leader = leaders.get(shard);
    if (leader == null) {
      return null;
    }
    Peer direct = reach(leader);
    if (direct != null) {
      return new Route(direct.address, true);
    }
    return mayForward && isOutOfReach(leader, now) ? relay() : null;
  }

  /** Whether a call that is waiting on this route would do better on the current one. */
  synchronized boolean isSuperseded(int shard, Route route, long now) {
    Route current = route(shard, now);
    return current != null
        && !current.equals(route)
        && (route.direct() || !canRelay(peer(route.address(), now)));
  }

  synchronized boolean isAnswering(String address, long now) {
    return peer(address, now).answer != null;
  }

  /** Whether every address has failed, and none has ever answered. */
  synchronized boolean isUnreachable() {
    return !everAnswered && peers.values().stream().noneMatch(peer -> peer.failure.isEmpty());
  }

  /** Whether no node that answers is in touch with a majority. */
  synchronized boolean lacksMajority() {
    return ring != null && peers.values().stream().noneMatch(this::canRelay);
  }

  /** One line on why there is no route. */
  synchronized String obstacle() {
    if (peers.values().stream().anyMatch(this::isMember)) {
      return "no leader could be reached; " + NO_MAJORITY;
    }
    List<String> reasons = new ArrayList<>();
    for (Peer peer : peers.values()) {
      if (peer.given) {
        String silence = peer.failure.isEmpty() ? "no answer" : peer.failure;
        reasons.add(
            peer.address + " (" + (peer.answer == null ? silence : "another cluster") + ")");
      }
    }
    return "cannot reach Tickwell at " + String.join(", ", reasons);
  }

  private void chooseLeaders() {
    Map<Integer, Shard> newest = new HashMap<>();
    for (Peer peer : peers.values()) {
      if (peer.answer != null && isMember(peer)) {
        for (Shard shard : peer.answer.getShardsList()) {
          if (!shard.getLeader().isEmpty()) {
            newest.merge(shard.getId(), shard, (a, b) -> b.getTerm() > a.getTerm() ? b : a);
          }
        }
      }
    }
    leaders.clear();
    newest.forEach((id, shard) -> leaders.put(id, shard.getLeader()));
  }

  /** An advertised address matters unless its node is reached by another. */
  private boolean isNeeded(Peer peer) {
    for (Map.Entry<String, String> node : advertised.entrySet()) {
      if (node.getValue().equals(peer.address)) {
        Peer reached = reach(node.getKey());
        return reached == null || reached.equals(peer);
      }
    }
    return false;
  }

  private @Nullable Peer reach(String nodeId) {
    for (Peer peer : peers.values()) {
      if (isMember(peer) && peer.memberId.equals(nodeId)) {
        return peer;
      }
    }
    return null;
  }

  private boolean isOutOfReach(String nodeId, long now) {
    for (Peer peer : peers.values()) {
      if (peer.memberId.equals(nodeId)) {
        return now - peer.silentSince > LOST_LEADER_GRACE;
      }
    }
    Peer peer = peers.get(advertised.get(nodeId));
    return peer == null
        || peer.answer != null
        || !peer.failure.isEmpty()
        || now - peer.silentSince > FIRST_ANSWER_GRACE;
  }

  private @Nullable Route relay() {
    Peer choice = null;
    for (Peer peer : peers.values()) {
      if (isMember(peer) && (choice == null || (canRelay(peer) && !canRelay(choice)))) {
        choice = peer;
      }
    }
    return choice == null ? null : new Route(choice.address, false);
  }

  /** A node that is cut off from the majority cannot finish what it is given. */
  private boolean canRelay(Peer peer) {
    GetClusterResponse answer = peer.answer;
    return answer != null
        && isMember(peer)
        && 2 * answer.getNodesList().stream().filter(Node::getUp).count() > answer.getNodesCount();
  }

  private boolean isMember(Peer peer) {
    return peer.answer != null && peer.answer.getClusterId().equals(clusterId);
  }

  private Peer peer(String address, long now) {
    return peers.computeIfAbsent(address, unused -> new Peer(address, false, now));
  }
}
