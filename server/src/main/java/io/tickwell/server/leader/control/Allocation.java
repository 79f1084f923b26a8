package io.tickwell.server.leader.control;

import com.google.common.primitives.Longs;
import io.tickwell.peer.v1.ShardReply.Need;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Divides a limit among the shards. However they then use their allowances, they never pass the
 * limit together, unless they are over it already.
 *
 * @param allowances in the order of the needs
 * @param contended whether the shards want more than the limit
 * @param full whether they use all of it
 */
public record Allocation(List<Long> allowances, boolean contended, boolean full) {
  public static Allocation of(long limit, List<Need> needs) {
    List<Integer> oldestFirst =
        IntStream.range(0, needs.size())
            .boxed()
            .sorted(Comparator.comparingLong(shard -> needs.get(shard).getSince()))
            .toList();
    long wanted = needs.stream().mapToLong(Allocation::demand).sum();
    long[] targets =
        wanted > limit
            ? fairShares(limit, needs, oldestFirst)
            : withSpare(limit - wanted, needs, oldestFirst);
    // A shard that is over its target keeps what it uses, until that is finished.
    long free = Math.max(0, limit - needs.stream().mapToLong(Need::getUsed).sum());
    for (int shard : oldestFirst) {
      long used = needs.get(shard).getUsed();
      targets[shard] = Math.min(targets[shard], used + free);
      free -= Math.max(0, targets[shard] - used);
    }
    return new Allocation(
        Longs.asList(targets),
        wanted > limit,
        needs.stream().mapToLong(Need::getUsed).sum() >= limit);
  }

  /** Gives back what was recalled, when some shard has not said what it uses. */
  public static Allocation unchanged(List<Need> needs) {
    return new Allocation(needs.stream().map(Need::getAllowance).toList(), false, false);
  }

  private static long[] withSpare(long spare, List<Need> needs, List<Integer> order) {
    long[] targets = new long[needs.size()];
    for (int place = 0; place < targets.length; place++) {
      int shard = order.get(place);
      targets[shard] =
          demand(needs.get(shard))
              + spare / targets.length
              + (place < spare % targets.length ? 1 : 0);
    }
    return targets;
  }

  /** Equal shares, but none above its demand. What does not divide goes to the oldest tasks. */
  private static long[] fairShares(long limit, List<Need> needs, List<Integer> order) {
    long[] targets = new long[needs.size()];
    for (long left = limit; left > 0; ) {
      List<Integer> wanting =
          order.stream().filter(shard -> targets[shard] < demand(needs.get(shard))).toList();
      long each = Math.max(1, left / wanting.size());
      for (int shard : wanting) {
        long more = Longs.min(each, left, demand(needs.get(shard)) - targets[shard]);
        targets[shard] += more;
        left -= more;
      }
    }
    return targets;
  }

  private static long demand(Need need) {
    return need.getUsed() + need.getWaiting();
  }
}
