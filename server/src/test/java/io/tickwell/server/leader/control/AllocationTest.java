package io.tickwell.server.leader.control;

import static org.assertj.core.api.Assertions.assertThat;

import io.tickwell.peer.v1.ShardReply.Need;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class AllocationTest {
  @Test
  void neverPassesTheLimitAndWastesNothingThatIsWanted() {
    Random random = new Random(1);
    for (int round = 0; round < 5000; round++) {
      long limit = 1 + random.nextInt(30);
      List<Need> needs =
          IntStream.rangeClosed(0, random.nextInt(5))
              .mapToObj(shard -> need(random.nextInt(10), random.nextInt(10), random.nextInt(3)))
              .toList();
      List<Long> allowances = Allocation.of(limit, needs).allowances();
      long used = needs.stream().mapToLong(Need::getUsed).sum();
      long wanted = used + needs.stream().mapToLong(Need::getWaiting).sum();
      long reserved =
          IntStream.range(0, needs.size())
              .mapToLong(shard -> Math.max(allowances.get(shard), needs.get(shard).getUsed()))
              .sum();

      assertThat(reserved).isEqualTo(Math.max(limit, used));
      assertThat(Allocation.of(limit, needs).contended()).isEqualTo(wanted > limit);
    }
  }

  @Test
  void aSinglePlaceGoesToTheOldestTaskOnceItIsFree() {
    assertThat(Allocation.of(1, List.of(need(1, 5, 20), need(0, 1, 10))).allowances())
        .containsExactly(0L, 0L);
    assertThat(Allocation.of(1, List.of(need(0, 5, 20), need(0, 1, 10))).allowances())
        .containsExactly(0L, 1L);
  }

  @Test
  void aShardWithLittleToDoLeavesTheRestToOthers() {
    assertThat(
            Allocation.of(90, List.of(need(0, 500, 1), need(0, 10, 2), need(0, 0, 3))).allowances())
        .containsExactly(80L, 10L, 0L);
  }

  private static Need need(long used, long waiting, long since) {
    return Need.newBuilder().setUsed(used).setWaiting(waiting).setSince(since).build();
  }
}
