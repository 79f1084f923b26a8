package io.tickwell.server.cluster;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Lists;
import com.google.common.net.HostAndPort;
import io.tickwell.peer.v1.NodeStatus;
import io.tickwell.protocol.ShardTable;
import io.tickwell.server.raft.RaftNode;
import io.tickwell.server.raft.Replica;
import io.tickwell.server.shard.Epoch;
import io.tickwell.server.shard.ShardContext;
import io.tickwell.server.shard.ShardRunner;
import io.tickwell.stored.v1.ClusterMap;
import io.tickwell.stored.v1.ClusterMap.Member;
import io.tickwell.stored.v1.NodeRecord;
import io.tickwell.v1.GetClusterResponse;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The cluster as this node sees it, and the node's own shards. Any thread may ask. */
public final class Cluster implements AutoCloseable {
  private static final String VERSION =
      requireNonNullElse(Cluster.class.getPackage().getImplementationVersion(), "unreleased");

  private final DataDirectory data;
  private final Peers peers;
  private final ShardTable table;
  private final Map<Integer, ShardRunner> shards = new TreeMap<>();
  private final Catalog catalog;
  private volatile boolean leaving;

  /** Opens this node's replicas and starts their threads. */
  public Cluster(DataDirectory data, Peers peers, RaftNode raft, ShardContext context)
      throws IOException {
    this.data = data;
    this.peers = peers;
    ClusterMap map = data.record().getMap();
    table =
        new ShardTable(
            map.getShardsList(), ClusterMap.Shard::getId, ClusterMap.Shard::getFirstPoint);
    catalog =
        new Catalog(
            open(
                raft,
                data.record(),
                "catalog",
                Lists.transform(data.record().getFoundersList(), Member::getId)),
            data);
    for (ClusterMap.Shard shard : map.getShardsList()) {
      if (shard.getReplicasList().contains(data.record().getNodeId())) {
        Replica replica =
            open(raft, data.record(), "shard-" + shard.getId(), shard.getReplicasList());
        shards.put(shard.getId(), new ShardRunner(shard.getId(), replica, context));
      }
    }
    shards.values().forEach(ShardRunner::start);
  }

  public ShardTable table() {
    return table;
  }

  public ClusterMap map() {
    return data.record().getMap();
  }

  /** Null unless this node is serving as the shard's leader. */
  public @Nullable Epoch epoch(int shard) {
    ShardRunner runner = shards.get(shard);
    return runner == null ? null : runner.epoch();
  }

  /** The id of the node that this one takes for the shard's leader, or empty. */
  public String leaderOf(int shard) {
    return leadership(shard).getLeader();
  }

  public NodeStatus status() {
    NodeStatus.Builder status =
        NodeStatus.newBuilder()
            .setNodeId(nodeId())
            .setVersion(VERSION)
            .setClusterId(map().getClusterId())
            .addAllFounders(data.record().getFoundersList())
            .setCaughtUp(isCaughtUp());
    shards.forEach(
        (id, runner) -> {
          Epoch epoch = runner.epoch();
          if (epoch != null) {
            status.putLedShards(id, epoch.term());
          }
        });
    return status.build();
  }

  public GetClusterResponse describe() {
    GetClusterResponse.Builder cluster =
        GetClusterResponse.newBuilder().setNodeId(nodeId()).setClusterId(map().getClusterId());
    for (Member member : map().getMembersList()) {
      boolean self = member.getId().equals(nodeId());
      cluster
          .addNodesBuilder()
          .setId(member.getId())
          .setAddress(member.getAddress())
          .setVersion(self ? VERSION : peers.version(member.getId()))
          .setUp(self || peers.status(member.getId()) != null);
    }
    for (ClusterMap.Shard shard : map().getShardsList()) {
      cluster.addShards(
          leadership(shard.getId())
              .setId(shard.getId())
              .setFirstPoint(shard.getFirstPoint())
              .addAllReplicas(shard.getReplicasList()));
    }
    return cluster.build();
  }

  /** Why the node is not ready, or nothing if it has caught up and can serve every call. */
  Optional<String> obstacle() {

    for (int shard : table.ids()) {
      ShardRunner runner = shards.get(shard);
      if (!isServed(shard)) {
        return Optional.of(
            "shard %d has no leader; a majority of its nodes must be up".formatted(shard));
      }
      if (runner != null && !runner.replica().isCaughtUp()) {
        return Optional.of("this node's copy of shard %d is catching up".formatted(shard));
      }
    }
    return map().getClusterId().isEmpty()
        ? Optional.of("the catalog has not reached this node")
        : Optional.empty();
  }

  @Override
  public void close() {
    shards.values().forEach(ShardRunner::close);
  }

  String nodeId() {
    return data.record().getNodeId();
  }

  Catalog catalog() {
    return catalog;
  }

  Map<Integer, ShardRunner> shards() {
    return shards;
  }

  /** From now on, the node asks for no leadership and no traffic. */
  void leave() {
    leaving = true;
  }

  private boolean isCaughtUp() {
    return !leaving && shards.values().stream().allMatch(runner -> runner.replica().isCaughtUp());
  }

  private boolean isServed(int shard) {
    NodeStatus leader = peers.status(leaderOf(shard));
    return epoch(shard) != null || (leader != null && leader.containsLedShards(shard));
  }

  /** A replica knows first. For other shards, the nodes' own claims are all there is. */
  private GetClusterResponse.Shard.Builder leadership(int shard) {
    GetClusterResponse.Shard.Builder found = GetClusterResponse.Shard.newBuilder();
    ShardRunner runner = shards.get(shard);
    if (runner != null) {
      found.setTerm(runner.replica().term()).setLeader(runner.replica().leaderId());
    }
    for (Member member : map().getMembersList()) {
      NodeStatus status = peers.status(member.getId());
      if (status != null && status.getLedShardsOrDefault(shard, 0) > found.getTerm()) {
        found.setTerm(status.getLedShardsOrThrow(shard)).setLeader(member.getId());
      }
    }
    return found;
  }

  private static Replica open(RaftNode raft, NodeRecord node, String group, List<String> memberIds)
      throws IOException {
    Map<String, HostAndPort> addresses = new TreeMap<>();
    for (Member member : node.getMap().getMembersList()) {
      if (memberIds.contains(member.getId())) {
        addresses.put(member.getId(), Ports.raft(HostAndPort.fromString(member.getAddress())));
      }
    }
    return raft.open(group, Genesis.groupId(node.getFoundersList(), group), addresses);
  }
}
