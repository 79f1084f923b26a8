package io.tickwell.server.leader.state;

import io.tickwell.peer.v1.ShardReply;

/** Whoever waits for the answer to a request. */
public interface Caller {
  void reply(ShardReply reply);

  /** Refuses a request that would pass a limit, and has changed nothing. */
  void refuse(String limit);

  boolean hasLeft();
}
