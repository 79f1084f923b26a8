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
import org.apache.ratis.server.leader.FollowerInfo;
import org.apache.ratis.server.leader.LeaderState;
import org.apache.ratis.server.leader.LogAppender;

/**
 * Plugs {@link SocketRpc} into Ratis, which finds this class by name.
 *
 * <p>Ratis's gRPC transport spends about half the CPU of an entry, most of it handing messages from
 * thread to thread. It also serves Ratis's admin calls, such as deleting a group, to anyone.
 */
public final class SocketTransport implements RpcType {
  private static final String LISTEN = "tickwell.raft.listen";
  private static final String GATEKEEPER = "tickwell.raft.gatekeeper";

  /**
   * Makes a Ratis server with these properties, and the parameters returned, use this transport.
   */
  public static Parameters configure(
      RaftProperties properties, HostAndPort listen, Gatekeeper gatekeeper) {
    RaftConfigKeys.Rpc.setType(properties, new SocketTransport());
    Parameters parameters = new Parameters();
    parameters.put(LISTEN, listen, HostAndPort.class);
    parameters.put(GATEKEEPER, gatekeeper, Gatekeeper.class);
    return parameters;
  }

  @Override
  public String name() {
    return SocketTransport.class.getName();
  }

  @Override
  public RpcFactory newFactory(Parameters parameters) {
    return new ServerFactory() {
      @Override
      public RaftServerRpc newRaftServerRpc(RaftServer server) {
        return new SocketRpc(
            server,
            parameters.getNonNull(LISTEN, HostAndPort.class),
            parameters.getNonNull(GATEKEEPER, Gatekeeper.class));
      }

      @Override
      public LogAppender newLogAppender(
          RaftServer.Division division, LeaderState leader, FollowerInfo follower) {
        return LogAppender.newLogAppenderDefault(
            division, new SpareFollower(division, leader), follower);
      }

      @Override
      public RpcType getRpcType() {
        return SocketTransport.this;
      }
    };
  }
}
