package io.tickwell.server.raft.transport;

import java.io.IOException;
import java.util.UUID;

/** Says what Raft traffic this node may take part in. Each method refuses by throwing. */
public interface Gatekeeper {
  /**
   * This node's cluster id, or empty if it knows none yet. Refuses while it may take part in
   * nothing.
   */
  String clusterId() throws IOException;

  /** Comes before any other traffic on a connection, in either direction. */
  void meet(String nodeId, String clusterId) throws IOException;

  /** Comes before a vote is given or asked for. */
  void requireVoter(UUID group) throws IOException;

  /** Comes before entries or a snapshot are taken from a leader of this term. */
  void requireFollower(UUID group, long term) throws IOException;
}
