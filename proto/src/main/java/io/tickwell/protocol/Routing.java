package io.tickwell.protocol;

import io.grpc.Metadata;

/** The gRPC metadata by which a caller that routes its own calls finds leaders. */
public final class Routing {
  /** A request header, with any value: do not forward this call, refuse it instead. */
  public static final Metadata.Key<String> DIRECT = key("tickwell-direct");

  /**
   * A trailer on UNAVAILABLE: the node does not lead the shard, and did not act. The value is the
   * id of the node that it takes for the leader, or empty.
   */
  public static final Metadata.Key<String> LEADER = key("tickwell-leader");

  /**
   * A trailer on RESOURCE_EXHAUSTED, with any value: a limit is reached, so waiting a moment will
   * not help.
   */
  public static final Metadata.Key<String> LIMIT = key("tickwell-limit");

  private Routing() {}

  private static Metadata.Key<String> key(String name) {
    return Metadata.Key.of(name, Metadata.ASCII_STRING_MARSHALLER);
  }
}
