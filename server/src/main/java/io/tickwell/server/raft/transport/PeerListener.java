package io.tickwell.server.raft.transport;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.common.util.concurrent.Striped;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.google.common.util.concurrent.Uninterruptibles;
import java.io.Closeable;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ProtocolException;
import java.net.StandardSocketOptions;
import java.nio.channels.ServerSocketChannel;
import java.time.Duration;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.locks.Lock;
import org.apache.ratis.proto.RaftProtos.AppendEntriesRequestProto;
import org.apache.ratis.proto.RaftProtos.InstallSnapshotRequestProto;
import org.apache.ratis.proto.RaftProtos.RequestVoteRequestProto;
import org.apache.ratis.proto.RaftProtos.StartLeaderElectionRequestProto;
import org.apache.ratis.server.RaftServer;
import org.apache.ratis.thirdparty.com.google.protobuf.MessageLite;
import org.apache.ratis.thirdparty.com.google.protobuf.StringValue;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Answers other nodes, with a thread for each connection. {@link Wires} limits those. */
final class PeerListener implements Closeable {
  private static final Logger LOG = LoggerFactory.getLogger(PeerListener.class);
  private static final Duration GREETING = Duration.ofSeconds(5);

  /** Longer than a caller keeps a connection idle, or waits for any answer. */
  private static final Duration IDLE = Duration.ofMinutes(11);

  private final ThreadFactory threads =
      new ThreadFactoryBuilder().setDaemon(true).setNameFormat("tickwell-raft-%d").build();
  private final Striped<Lock> appending = Striped.lock(1024);
  private final RaftServer server;
  private final Gatekeeper gatekeeper;
  private final Wires wires;
  private final ServerSocketChannel port;

  PeerListener(RaftServer server, Gatekeeper gatekeeper, Wires wires, InetSocketAddress address)
      throws IOException {
    this.gatekeeper = gatekeeper;
    this.server = server;
    this.wires = wires;
    port =
        ServerSocketChannel.open()
            .setOption(StandardSocketOptions.SO_REUSEADDR, true)
            .bind(address);
    threads.newThread(this::accept).start();
  }

  @Override
  public void close() throws IOException {
    port.close();
  }

  private void accept() {
    while (port.isOpen()) {
      try {
        Wire wire = wires.adopt(port.accept().socket(), GREETING);
        threads.newThread(() -> serve(wire)).start();
      } catch (IOException e) {
        LOG.debug("a Raft connection was not accepted", e);
        Uninterruptibles.sleepUninterruptibly(10, MILLISECONDS);
      }
    }
  }

  private void serve(Wire wire) {
    try {
      greet(wire);
      while (true) {
        wire.allow(IDLE);
        answer(wire, wire.read());
      }
    } catch (IOException e) {
      LOG.debug("a Raft connection ended", e);
    } finally {
      wires.discard(wire);
    }
  }

  /**
   * One at a time for each group. Ratis would confirm a repeat while the first is still unsynced.
   */
  private MessageLite append(AppendEntriesRequestProto request) throws IOException {
    gatekeeper.requireFollower(Votes.group(request.getServerRequest()), request.getLeaderTerm());
    Lock lock = appending.get(request.getServerRequest().getRaftGroupId().getId());
    lock.lock();
    try {
      return server.appendEntries(request);
    } finally {
      lock.unlock();
    }
  }

  private MessageLite install(InstallSnapshotRequestProto request) throws IOException {
    gatekeeper.requireFollower(Votes.group(request.getServerRequest()), request.getLeaderTerm());
    return server.installSnapshot(request);
  }

  private MessageLite vote(RequestVoteRequestProto request) throws IOException {
    gatekeeper.requireVoter(Votes.group(request.getServerRequest()));
    MessageLite reply = server.requestVote(request);
    if (!request.getPreVote()) {
      Votes.makeDurable(server, request.getServerRequest());
    }
    return reply;
  }

  private MessageLite stand(StartLeaderElectionRequestProto request) throws IOException {
    gatekeeper.requireVoter(Votes.group(request.getServerRequest()));
    return server.startLeaderElection(request);
  }

  private void greet(Wire wire) throws IOException {
    Wire.Frame hello = wire.readGreeting();
    Greeting greeting = Greeting.read(hello.parse(StringValue.parser()));
    // If an address passes to another node, its answers must not count as the first node's votes.
    if (hello.kind() != Wire.HELLO || !greeting.to().equals(server.getId().toString())) {
      throw new ProtocolException("the caller expects another node, or another protocol");
    }
    gatekeeper.meet(greeting.from(), greeting.clusterId());
    wire.write(
        Wire.REPLY,
        new Greeting(greeting.to(), greeting.from(), gatekeeper.clusterId()).toMessage());
  }

  private void answer(Wire wire, Wire.Frame request) throws IOException {
    MessageLite reply;
    try {
      reply =
          switch (request.kind()) {
            case Wire.APPEND -> append(request.parse(AppendEntriesRequestProto.parser()));
            case Wire.VOTE -> vote(request.parse(RequestVoteRequestProto.parser()));
            case Wire.SNAPSHOT -> install(request.parse(InstallSnapshotRequestProto.parser()));
            case Wire.ELECT -> stand(request.parse(StartLeaderElectionRequestProto.parser()));
            default -> throw new ProtocolException("unknown request " + request.kind());
          };
    } catch (IOException | RuntimeException e) {
      wire.write(Wire.FAULT, StringValue.of(e.toString()));
      return;
    }
    wire.write(Wire.REPLY, reply);
  }
}
