package io.tickwell.server.raft.transport;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.common.net.HostAndPort;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Collection;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import org.apache.ratis.proto.RaftProtos.AppendEntriesReplyProto;
import org.apache.ratis.proto.RaftProtos.AppendEntriesRequestProto;
import org.apache.ratis.proto.RaftProtos.InstallSnapshotReplyProto;
import org.apache.ratis.proto.RaftProtos.InstallSnapshotRequestProto;
import org.apache.ratis.proto.RaftProtos.RaftRpcRequestProto;
import org.apache.ratis.proto.RaftProtos.RequestVoteReplyProto;
import org.apache.ratis.proto.RaftProtos.RequestVoteRequestProto;
import org.apache.ratis.proto.RaftProtos.StartLeaderElectionReplyProto;
import org.apache.ratis.proto.RaftProtos.StartLeaderElectionRequestProto;
import org.apache.ratis.protocol.RaftPeer;
import org.apache.ratis.protocol.RaftPeerId;
import org.apache.ratis.rpc.RpcType;
import org.apache.ratis.server.RaftServer;
import org.apache.ratis.server.RaftServerRpc;
import org.jspecify.annotations.Nullable;

/** The four calls that Raft needs. Each blocks the Ratis thread that makes it. */
final class SocketRpc implements RaftServerRpc {
  private static final Duration PATIENCE = Duration.ofSeconds(3);

  /** The last chunk is answered once the whole snapshot has been synced. */
  private static final Duration LAST_CHUNK_PATIENCE = Duration.ofMinutes(10);

  private static final Duration CHUNK_PATIENCE = Duration.ofSeconds(20);

  private final Map<RaftPeerId, PeerLink> links = new ConcurrentHashMap<>();
  private final Wires wires = new Wires();
  private final RaftServer server;
  private final Gatekeeper gatekeeper;
  private final InetSocketAddress address;
  private @Nullable PeerListener listener;

  SocketRpc(RaftServer server, HostAndPort listen, Gatekeeper gatekeeper) {
    this.gatekeeper = gatekeeper;
    this.server = server;
    address = new InetSocketAddress(listen.getHost(), listen.getPort());
  }

  @Override
  public void start() throws IOException {
    listener = new PeerListener(server, gatekeeper, wires, address);
  }

  @Override
  public AppendEntriesReplyProto appendEntries(AppendEntriesRequestProto request)
      throws IOException {
    return link(request.getServerRequest())
        .call(Wire.APPEND, request, AppendEntriesReplyProto.parser(), PATIENCE);
  }

  @Override
  public RequestVoteReplyProto requestVote(RequestVoteRequestProto request) throws IOException {
    gatekeeper.requireVoter(Votes.group(request.getServerRequest()));
    if (!request.getPreVote()) {
      Votes.makeDurable(server, request.getServerRequest());
    }
    return link(request.getServerRequest())
        .call(Wire.VOTE, request, RequestVoteReplyProto.parser(), PATIENCE);
  }

  @Override
  public InstallSnapshotReplyProto installSnapshot(InstallSnapshotRequestProto request)
      throws IOException {
    Duration patience = request.getSnapshotChunk().getDone() ? LAST_CHUNK_PATIENCE : CHUNK_PATIENCE;
    try {
      return link(request.getServerRequest())
          .call(Wire.SNAPSHOT, request, InstallSnapshotReplyProto.parser(), patience);
    } catch (IOException e) {
      // Ratis starts the snapshot again with no pause.
      LockSupport.parkNanos(MILLISECONDS.toNanos(200));
      throw e;
    }
  }

  @Override
  public StartLeaderElectionReplyProto startLeaderElection(StartLeaderElectionRequestProto request)
      throws IOException {
    return link(request.getServerRequest())
        .call(Wire.ELECT, request, StartLeaderElectionReplyProto.parser(), PATIENCE);
  }

  @Override
  public void addRaftPeers(Collection<RaftPeer> peers) {
    peers.forEach(
        peer ->
            links.computeIfAbsent(
                peer.getId(), id -> new PeerLink(server.getId(), peer, gatekeeper, wires)));
  }

  /** A connection that fails has already been discarded. */
  @Override
  public void handleException(RaftPeerId peer, Exception failure, boolean reconnect) {}

  @Override
  public InetSocketAddress getInetSocketAddress() {
    return address;
  }

  @Override
  public RpcType getRpcType() {
    return new SocketTransport();
  }

  @Override
  public void close() throws IOException {
    wires.close();
    if (listener != null) {
      listener.close();
    }
  }

  private PeerLink link(RaftRpcRequestProto request) throws IOException {
    RaftPeerId id = RaftPeerId.valueOf(request.getReplyId());
    PeerLink link = links.get(id);
    if (link == null) {
      throw new IOException("no address is known for " + id);
    }
    return link;
  }
}
