package io.tickwell.server.raft;

import com.google.common.collect.Iterables;
import com.google.common.net.HostAndPort;
import io.tickwell.replica.ReplicaSettings;
import io.tickwell.replica.ReplicaStateMachine;
import io.tickwell.server.raft.transport.Gatekeeper;
import io.tickwell.server.raft.transport.SocketTransport;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.apache.ratis.conf.RaftProperties;
import org.apache.ratis.protocol.ClientId;
import org.apache.ratis.protocol.GroupManagementRequest;
import org.apache.ratis.protocol.RaftClientReply;
import org.apache.ratis.protocol.RaftGroup;
import org.apache.ratis.protocol.RaftGroupId;
import org.apache.ratis.protocol.RaftPeer;
import org.apache.ratis.protocol.RaftPeerId;
import org.apache.ratis.server.RaftServer;
import org.apache.ratis.server.storage.RaftStorage;

/** The Ratis server that holds all of a node's groups. */
public final class RaftNode implements Closeable {
  private final ClientId clientId = ClientId.randomId();
  private final AtomicLong callIds = new AtomicLong();
  private final Map<RaftGroupId, Replica> replicas = new ConcurrentHashMap<>();
  private final RaftServer server;

  /**
   * Starts the server, with the groups that it finds in storage.
   *
   * @param onFailure told of a fault after which the node must stop
   */
  public RaftNode(
      String nodeId,
      HostAndPort listen,
      Gatekeeper gatekeeper,
      boolean alone,
      Path storage,
      ReplicaSettings settings,
      Consumer<Throwable> onFailure)
      throws IOException {
    RaftProperties properties = RaftTuning.properties(storage, alone);
    server =
        RaftServer.newBuilder()
            .setServerId(RaftPeerId.valueOf(nodeId))
            .setParameters(SocketTransport.configure(properties, listen, gatekeeper))
            .setProperties(properties)
            .setOption(RaftStorage.StartupOption.RECOVER)
            .setStateMachineRegistry(
                group -> new ReplicaStateMachine(settings, new Events(group, onFailure)))
            .build();
    try {
      server.start();
    } catch (IOException | RuntimeException e) {
      server.close();
      throw e;
    }
  }

  /**
   * This node's replica of a group, which is created if it is new.
   *
   * @param founders the address of each first member's Raft port, by node id
   */
  public Replica open(String name, UUID id, Map<String, HostAndPort> founders) throws IOException {
    RaftGroupId groupId = RaftGroupId.valueOf(id);
    boolean present = Iterables.contains(server.getGroupIds(), groupId);
    // A group that was stopped before its first election reopens with no members.
    if (present && server.getDivision(groupId).getGroup().getPeers().isEmpty()) {
      manage(
          GroupManagementRequest.newRemove(
              clientId, server.getId(), callIds.incrementAndGet(), groupId, false, false));
      present = false;
    }
    if (!present) {
      List<RaftPeer> peers =
          founders.entrySet().stream()
              .map(
                  peer ->
                      RaftPeer.newBuilder()
                          .setId(peer.getKey())
                          .setAddress(peer.getValue().toString())
                          .build())
              .toList();
      manage(
          GroupManagementRequest.newAdd(
              clientId,
              server.getId(),
              callIds.incrementAndGet(),
              RaftGroup.valueOf(groupId, peers),
              false));
    }
    Replica replica = new Replica(name, server.getDivision(groupId), clientId, callIds);
    replicas.put(groupId, replica);
    return replica;
  }

  /** Whether Ratis has shut a group down by itself, which it does only after a fault. */
  public boolean hasDeadReplica() {
    return replicas.values().stream().anyMatch(replica -> !replica.isAlive());
  }

  @Override
  public void close() throws IOException {
    replicas.values().forEach(Replica::close);
    server.close();
  }

  private void manage(GroupManagementRequest request) throws IOException {
    RaftClientReply reply = server.groupManagement(request);
    if (!reply.isSuccess()) {
      throw new IOException("cannot open a Raft group", reply.getException());
    }
  }

  private final class Events implements ReplicaStateMachine.Listener {
    private final RaftGroupId group;
    private final Consumer<Throwable> onFailure;

    Events(RaftGroupId group, Consumer<Throwable> onFailure) {
      this.group = group;
      this.onFailure = onFailure;
    }

    @Override
    public void leadershipChanged() {
      Replica replica = replicas.get(group);
      if (replica != null) {
        replica.leadershipChanged();
      }
    }

    @Override
    public void failed(Throwable cause) {
      onFailure.accept(cause);
    }
  }
}
