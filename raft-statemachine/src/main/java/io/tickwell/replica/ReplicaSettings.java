package io.tickwell.replica;

import io.tickwell.replica.disk.RocksSettings;

/**
 * What a node gives each of its replicas.
 *
 * @param layerBytes how much is applied in memory before a flush; a replica holds up to twice this
 */
public record ReplicaSettings(RocksSettings rocks, long layerBytes) {
  /** The most that a leader's filter of stored keys may take. */
  long filterBytes() {
    return 2 * layerBytes;
  }
}
