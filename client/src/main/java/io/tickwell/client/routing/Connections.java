package io.tickwell.client.routing;

import com.google.common.net.HostAndPort;
import io.grpc.Grpc;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import io.tickwell.protocol.Limits;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** One connection for each address. Their callbacks run on network threads, and must not block. */
final class Connections {
  private final Map<String, ManagedChannel> channels = new ConcurrentHashMap<>();
  private volatile boolean closed;

  ManagedChannel to(String address) {
    ManagedChannel channel = channels.computeIfAbsent(address, Connections::open);
    if (closed) {
      channel.shutdownNow();
    }
    return channel;
  }

  boolean isClosed() {
    return closed;
  }

  void close() {
    closed = true;
    channels.values().forEach(ManagedChannel::shutdownNow);
  }

  private static ManagedChannel open(String address) {
    HostAndPort target = HostAndPort.fromString(address);
    return Grpc.newChannelBuilderForAddress(
            target.getHost(), target.getPort(), InsecureChannelCredentials.create())
        .directExecutor()
        .disableRetry()
        .disableServiceConfigLookUp()
        .maxInboundMessageSize(Limits.MESSAGE_BYTES)
        .build();
  }
}
