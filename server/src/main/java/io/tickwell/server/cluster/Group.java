package io.tickwell.server.cluster;

import com.google.common.collect.Lists;
import com.google.common.net.HostAndPort;
import io.tickwell.stored.v1.ClusterMap;
import io.tickwell.stored.v1.ClusterMap.Member;
import io.tickwell.stored.v1.NodeRecord;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A Raft group of which this node is a member.
 *
 * @param members the address of each member's Raft port, by node id
 * @param preferredLeader null if any member will do
 */
record Group(
    String name,
    UUID id,
    SortedMap<String, HostAndPort> members,
    @Nullable String preferredLeader) {
  static final String CATALOG = "catalog";

  static String nameOf(int shard) {
    return "shard-" + shard;
  }

  /** The catalog, and the shards that the node holds. */
  static List<Group> of(NodeRecord node) {
    List<Group> groups = new ArrayList<>();
    groups.add(of(node, CATALOG, Lists.transform(node.getFoundersList(), Member::getId)));
    for (ClusterMap.Shard shard : node.getMap().getShardsList()) {
      if (shard.getReplicasList().contains(node.getNodeId())) {
        groups.add(of(node, nameOf(shard.getId()), shard.getReplicasList()));
      }
    }
    return groups;
  }

  private static Group of(NodeRecord node, String name, List<String> memberIds) {
    SortedMap<String, HostAndPort> members = new TreeMap<>();
    for (Member member : node.getMap().getMembersList()) {
      if (memberIds.contains(member.getId())) {
        members.put(member.getId(), Ports.raft(HostAndPort.fromString(member.getAddress())));
      }
    }
    return new Group(
        name,
        Genesis.groupId(node.getFoundersList(), name),
        members,
        name.equals(CATALOG) ? null : memberIds.get(0));
  }
}
