package io.tickwell.server.cluster;

import com.google.common.net.HostAndPort;

/** A node's three ports are consecutive, and the first, for gRPC, names it. */
public final class Ports {
  public static final int HIGHEST_FIRST = 65_535 - 2;

  private Ports() {}

  public static HostAndPort http(HostAndPort grpc) {
    return HostAndPort.fromParts(grpc.getHost(), grpc.getPort() + 1);
  }

  public static HostAndPort raft(HostAndPort grpc) {
    return HostAndPort.fromParts(grpc.getHost(), grpc.getPort() + 2);
  }
}
