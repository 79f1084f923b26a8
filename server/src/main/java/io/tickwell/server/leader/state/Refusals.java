package io.tickwell.server.leader.state;

import io.tickwell.peer.v1.ShardReply;
import io.tickwell.v1.Error;

/** Answers to requests that have changed nothing. */
public final class Refusals {
  private Refusals() {}

  public static ShardReply of(Error.Code code, String message) {
    return ShardReply.newBuilder()
        .setRefusal(Error.newBuilder().setCode(code).setMessage(message))
        .build();
  }
}
