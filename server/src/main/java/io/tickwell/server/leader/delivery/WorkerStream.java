package io.tickwell.server.leader.delivery;

import io.tickwell.v1.SubscribeResponse;

/**
 * The leader's end of one Subscribe stream. No method blocks, and none fails on a closed stream.
 */
public interface WorkerStream {
  /** Why the leader ends a stream. */
  enum Ending {
    /** The worker's Leave has committed. */
    LEFT,
    /** The worker should open another. */
    REOPEN,
    /** The worker broke the protocol. */
    INVALID,
    OVER_LIMIT
  }

  void send(SubscribeResponse response);

  /** Whether more can be sent without piling up in memory. */
  boolean isWritable();

  /** Lets the stream deliver one more request, which is what bounds those that wait. */
  void requestNext();

  void end(Ending ending, String reason);
}
