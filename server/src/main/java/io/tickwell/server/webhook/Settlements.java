package io.tickwell.server.webhook;

import io.tickwell.v1.FailRequest;

/** Takes the outcome of each request to the firing's shard. Neither method may block. */
public interface Settlements {
  void ack(String token);

  void fail(FailRequest request);
}
