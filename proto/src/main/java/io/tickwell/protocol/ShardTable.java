package io.tickwell.protocol;

import java.util.Arrays;
import java.util.List;
import java.util.function.ToIntFunction;
import java.util.function.ToLongFunction;

/** Finds the shard that owns a point of the ring. */
public final class ShardTable {
  /** With the sign bit flipped, so that a signed search follows the ring's unsigned order. */
  private final long[] firstPoints;

  private final List<Integer> ids;

  /** The shards are in ring order, and the first starts at zero. */
  public <S> ShardTable(List<S> shards, ToIntFunction<S> id, ToLongFunction<S> firstPoint) {
    firstPoints = shards.stream().mapToLong(firstPoint).map(p -> p ^ Long.MIN_VALUE).toArray();
    ids = shards.stream().map(id::applyAsInt).toList();
  }

  public int shardOf(TaskKey key) {
    int found = Arrays.binarySearch(firstPoints, key.point() ^ Long.MIN_VALUE);
    return ids.get(found >= 0 ? found : -found - 2);
  }

  public List<Integer> ids() {
    return ids;
  }
}
