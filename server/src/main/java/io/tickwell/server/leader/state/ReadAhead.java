package io.tickwell.server.leader.state;

import java.util.List;

/** Has rows read on another thread, so that the leader's own read of them waits for no disk. */
public interface ReadAhead {
  /** Whether the shard has so many rows that they may not be in the system's cache. */
  boolean isNeeded();

  /** Runs the action on the leader's thread once the rows have been read. */
  void read(List<byte[]> keys, Runnable then);
}
