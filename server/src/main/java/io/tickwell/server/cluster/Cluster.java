package io.tickwell.server.cluster;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.primitives.UnsignedLong;
import io.tickwell.peer.v1.NodeStatus;
import io.tickwell.protocol.ShardTable;
import io.tickwell.protocol.Times;
import io.tickwell.server.clock.ClusterClock;
import io.tickwell.server.leader.control.Errands;
import io.tickwell.server.leader.delivery.WebhookPoster;
import io.tickwell.server.leader.state.Arc;
import io.tickwell.server.raft.RaftNode;
import io.tickwell.server.raft.Replica;
import io.tickwell.server.shard.Epoch;
import io.tickwell.server.shard.Placement;
import io.tickwell.server.shard.ShardContext;
import io.tickwell.server.shard.ShardRunner;
import io.tickwell.stored.v1.ClusterMap;
import io.tickwell.stored.v1.ClusterMap.Member;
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
  private final Recovery recovery;
  private final DiskGauge disk;
  private final ShardContext context;
  private final ClusterClock clock;
  private final ShardTable table;
  private final Map<String, Replica> replicas = new TreeMap<>();
  private volatile Map<Integer, ShardRunner> shards = Map.of();
  private final Catalog catalog;
  private volatile boolean leaving;

  /** Opens this node's replicas. */
  public Cluster(
      DataDirectory data,
      Peers peers,
      Recovery recovery,
      DiskGauge disk,
      RaftNode raft,
      ShardContext context)
      throws IOException {
    this.data = data;
    this.peers = peers;
    this.recovery = recovery;
    this.disk = disk;
    this.context = context;
    clock = context.clock();
    table =
        new ShardTable(
            data.record().getMap().getShardsList(),
            ClusterMap.Shard::getId,
            ClusterMap.Shard::getFirstPoint);
    for (Group group : recovery.groups()) {
      replicas.put(group.name(), raft.open(group.name(), group.id(), group.members()));
    }
    recovery.opened();
    catalog = new Catalog(requireNonNull(replicas.get(Group.CATALOG)), data);
  }

  /** Starts the shards' threads. */
  public void start(Errands others, WebhookPoster webhooks) {
    Map<Integer, ShardRunner> runners = new TreeMap<>();
    List<ClusterMap.Shard> ring = map().getShardsList();
    for (int place = 0; place < ring.size(); place++) {
      int shard = ring.get(place).getId();
      double start = fraction(ring.get(place));
      double end = place + 1 < ring.size() ? fraction(ring.get(place + 1)) : 1;
      Replica replica = replicas.get(Group.nameOf(shard));
      if (replica != null) {
        runners.put(
            shard,
            new ShardRunner(
                shard,
                replica,
                context,
                new Placement(new Arc(start, end - start), others, webhooks)));
      }
    }
    shards = runners;
    runners.values().forEach(ShardRunner::start);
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

  /** The id of a node whose disk has no room for more of a shard that this node holds, or null. */
  public @Nullable String fullNode(int shard) {
    for (NodeStatus peer : peers.statuses()) {
      if (peer.getDiskFull() && peer.containsTerms(Group.nameOf(shard))) {
        return peer.getNodeId();
      }
    }
    return disk.isFull() ? nodeId() : null;
  }

  public NodeStatus status() {
    NodeStatus.Builder status =
        NodeStatus.newBuilder()
            .setNodeId(nodeId())
            .setVersion(VERSION)
            .setClusterId(map().getClusterId())
            .addAllFounders(data.record().getFoundersList())
            .setCaughtUp(!leaving && ownObstacle().isEmpty())
            .setDiskFull(disk.isFull())
            .setWallMicros(clock.wallMicros());
    if (clock.isKnown()) {
      status.setClusterMicros(clock.micros());
    }
    recovery.describe(status, this::replica);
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
      GetClusterResponse.Node.Builder node =
          cluster.addNodesBuilder().setId(member.getId()).setAddress(member.getAddress());
      if (member.getId().equals(nodeId())) {
        node.setVersion(VERSION)
            .setUp(true)
            .setDiskFull(disk.isFull())
            .setClockOffset(Times.toProto(clock.ownError()));
      } else {
        peers.describe(node, clock);
      }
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

  @Override
  public void close() throws IOException {
    shards.values().forEach(ShardRunner::close);
    recovery.noteProgress(this::replica);
  }

  /** Acts on what the other nodes last said, and on the state of the disk and the catalog. */
  void refresh() throws IOException {
    peers.updateClock(clock);
    recovery.advance(this::replica);
    disk.measure(replicas.values().stream().mapToLong(Replica::diskBytes).max().orElse(0));
    catalog.refresh();
  }

  /** Why the node is not ready, or nothing if it has caught up and can serve every call. */
  Optional<String> obstacle() {
    return recovery
        .obstacle()
        .or(
            () ->
                table.ids().stream()
                    .filter(shard -> leaderOf(shard).isEmpty())
                    .findFirst()
                    .map("shard %d has no leader; a majority of its nodes must be up"::formatted))
        .or(this::ownObstacle)
        .or(
            () ->
                table.ids().stream()
                    .filter(shard -> !isServed(shard))
                    .findFirst()
                    .map("the leader of shard %d is not answering"::formatted))
        .or(
            () ->
                map().getClusterId().isEmpty()
                    ? Optional.of("the catalog has not reached this node")
                    : Optional.empty());
  }

  List<Group> groups() {
    return recovery.groups();
  }

  Replica replica(Group group) {
    return requireNonNull(replicas.get(group.name()));
  }

  /** From now on, the node asks for no leadership. */
  void leave() {
    leaving = true;
  }

  private static double fraction(ClusterMap.Shard shard) {
    return UnsignedLong.fromLongBits(shard.getFirstPoint()).doubleValue() / 0x1p64;
  }

  private String nodeId() {
    return data.record().getNodeId();
  }

  /** Why this node could not lead. */
  private Optional<String> ownObstacle() {
    if (!clock.isKnown()) {
      return Optional.of("the time is unknown until a majority of the nodes' clocks agree");
    }
    return recovery
        .obstacle()
        .or(
            () ->
                shards.entrySet().stream()
                    .filter(shard -> !shard.getValue().replica().isCaughtUp())
                    .findFirst()
                    .map(
                        shard ->
                            "this node's copy of shard %d is catching up"
                                .formatted(shard.getKey())));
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
    for (NodeStatus peer : peers.statuses()) {
      if (peer.getLedShardsOrDefault(shard, 0) > found.getTerm()) {
        found.setTerm(peer.getLedShardsOrThrow(shard)).setLeader(peer.getNodeId());
      }
    }
    return found;
  }
}
