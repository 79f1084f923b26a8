package io.tickwell.server.raft.transport;

import com.google.common.net.HostAndPort;
import org.apache.ratis.RaftConfigKeys;
import org.apache.ratis.conf.Parameters;
import org.apache.ratis.conf.RaftProperties;
import org.apache.ratis.rpc.RpcFactory;
import org.apache.ratis.rpc.RpcType;
import org.apache.ratis.server.RaftServer;
import org.apache.ratis.server.RaftServerRpc;
import org.apache.ratis.server.ServerFactory;
import org.jspecify.annotations.Nullable;

/**
 * Plugs {@link SocketRpc} into Ratis, which finds this class by name.
 *
 * <p>Ratis's gRPC transport spends about half the CPU of an entry, most of it handing messages from
 * thread to thread. It also serves Ratis's admin calls, such as deleting a group, to anyone.
 */
public final class SocketTransport implements RpcType {
  private static final String LISTEN = "tickwell.raft.listen";

  /** Makes a Ratis server with these properties use this transport. */
  public static void configure(RaftProperties properties, HostAndPort listen) {
    RaftConfigKeys.Rpc.setType(properties, new SocketTransport());
    properties.set(LISTEN, listen.toString());
  }

  @Override
  public String name() {
    return SocketTransport.class.getName();
  }

  @Override
  public RpcFactory newFactory(@Nullable Parameters parameters) {
    return new ServerFactory() {
      @Override
      public RaftServerRpc newRaftServerRpc(RaftServer server) {
        return new SocketRpc(server, HostAndPort.fromString(server.getProperties().get(LISTEN)));
      }

      @Override
      public RpcType getRpcType() {
        return SocketTransport.this;
      }
    };
  }
}
