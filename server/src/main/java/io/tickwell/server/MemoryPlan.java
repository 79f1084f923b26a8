package io.tickwell.server;

import com.google.common.primitives.Ints;
import io.tickwell.server.leader.state.LeaderSettings;
import io.tickwell.v1.QueueSettings;

/** Divides the heap among a node's buffers, so that one JVM flag sizes them all. */
record MemoryPlan(long heapBytes) {
  /** Applied rows that a replica gathers before a flush. It may hold two such layers. */
  long layerBytes() {
    return Math.min(heapBytes / 32, 256 << 20);
  }

  /** Disk for the logs and the flushes of three replicas' layers. */
  long diskReserveBytes() {
    return 8 * layerBytes();
  }

  /** RocksDB's block cache, which is outside the heap. */
  long cacheBytes() {
    return heapBytes / 8;
  }

  /** Calls in progress. */
  long requestBytes() {
    return heapBytes / 8;
  }

  /** For each shard that the node leads, which after failures may be all of its three. */
  LeaderSettings leader(long firingGapMicros, QueueSettings queueDefaults) {
    return new LeaderSettings(
        heapBytes / 16, Ints.saturatedCast(heapBytes / 16_384), firingGapMicros, queueDefaults);
  }
}
