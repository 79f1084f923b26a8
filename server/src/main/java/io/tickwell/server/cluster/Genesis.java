package io.tickwell.server.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import io.tickwell.server.leader.delivery.RetryPolicy;
import io.tickwell.stored.v1.ClusterMap;
import io.tickwell.stored.v1.ClusterMap.Member;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The first map of a cluster. It follows from the founders alone, so every node makes the same one
 * without asking another. Each node then stores it.
 */
public final class Genesis {
  private static final int REPLICAS = 3;
  private static final int POINTS_PER_NODE = 64;

  private Genesis() {}

  /** One shard for each founder, on equal arcs. The founders are in order of id. */
  public static ClusterMap map(List<Member> founders) {
    int count = founders.size();
    NavigableMap<Long, String> ring = ring(founders);
    List<ClusterMap.Shard.Builder> shards = new ArrayList<>();
    for (int id = 0; id < count; id++) {
      shards.add(
          ClusterMap.Shard.newBuilder()
              .setId(id)
              .setFirstPoint(Long.divideUnsigned(-1L, count) * id));
    }
    // Each round gives every node one more replica, the first round being the leaderships.
    for (int round = 0; round < Math.min(REPLICAS, count); round++) {
      Set<String> full = new HashSet<>();
      for (ClusterMap.Shard.Builder shard : shards) {
        List<String> candidates =
            nodesFrom(ring, shard.getFirstPoint())
                .filter(node -> !shard.getReplicasList().contains(node))
                .toList();
        String chosen =
            candidates.stream()
                .filter(node -> !full.contains(node))
                .findFirst()
                .orElse(candidates.get(0));
        full.add(chosen);
        shard.addReplicas(chosen);
      }
    }
    ClusterMap.Builder map =
        ClusterMap.newBuilder().addAllMembers(founders).setQueueDefaults(RetryPolicy.DEFAULTS);
    shards.forEach(map::addShards);
    return map.build();
  }

  /** Names a Raft group. Nodes that were given different founders have no group in common. */
  public static UUID groupId(List<Member> founders, String group) {
    String ids = founders.stream().map(Member::getId).collect(Collectors.joining(","));
    return UUID.nameUUIDFromBytes((ids + "/" + group).getBytes(UTF_8));
  }

  /** The members as {@code --peers} would list them. */
  public static String describe(List<Member> members) {
    return members.stream()
        .map(member -> member.getId() + "=" + member.getAddress())
        .collect(Collectors.joining(","));
  }

  private static NavigableMap<Long, String> ring(List<Member> members) {
    NavigableMap<Long, String> ring = new TreeMap<>(Long::compareUnsigned);
    for (Member member : members) {
      for (int i = 0; i < POINTS_PER_NODE; i++) {
        ring.put(
            Hashing.farmHashFingerprint64().hashString(member.getId() + "#" + i, UTF_8).asLong(),
            member.getId());
      }
    }
    return ring;
  }

  private static Stream<String> nodesFrom(NavigableMap<Long, String> ring, long point) {
    return Stream.concat(
            ring.tailMap(point).values().stream(), ring.headMap(point).values().stream())
        .distinct();
  }
}
