package io.tickwell.server.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import io.tickwell.stored.v1.ClusterMap;
import io.tickwell.stored.v1.ClusterMap.Member;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class GenesisTest {
  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 5, 7, 20, 100})
  void everyNodeLeadsOneShardAndHoldsNearlyThree(int nodes) {
    ClusterMap map = Genesis.map(founders(nodes));

    Multiset<String> held = HashMultiset.create();
    for (ClusterMap.Shard shard : map.getShardsList()) {
      assertThat(shard.getReplicasList()).hasSize(Math.min(3, nodes)).doesNotHaveDuplicates();
      held.addAll(shard.getReplicasList());
    }
    assertThat(map.getShardsList())
        .hasSize(nodes)
        .extracting(shard -> shard.getReplicas(0))
        .doesNotHaveDuplicates();
    assertThat(held.entrySet())
        .allMatch(node -> Math.abs(node.getCount() - Math.min(3, nodes)) <= 1);
  }

  /** Nodes of different releases must find the same groups in a data directory. */
  @Test
  void groupIdsAreFixed() {
    assertThat(Genesis.groupId(founders(3), "shard-0"))
        .isEqualTo(UUID.nameUUIDFromBytes("n1,n2,n3/shard-0".getBytes(UTF_8)));
  }

  private static List<Member> founders(int count) {
    return IntStream.rangeClosed(1, count)
        .mapToObj(n -> Member.newBuilder().setId("n" + n).setAddress("host" + n + ":7700").build())
        .toList();
  }
}
