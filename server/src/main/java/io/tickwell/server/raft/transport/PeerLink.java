package io.tickwell.server.raft.transport;

import com.google.common.net.HostAndPort;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;
import org.apache.ratis.protocol.RaftPeer;
import org.apache.ratis.protocol.RaftPeerId;
import org.apache.ratis.thirdparty.com.google.protobuf.MessageLite;
import org.apache.ratis.thirdparty.com.google.protobuf.Parser;
import org.apache.ratis.thirdparty.com.google.protobuf.StringValue;

/** Calls one other node, with a connection for each call in progress. */
final class PeerLink {
  private static final int CONNECT_MILLIS = 1000;
  private static final Duration GREETING = Duration.ofSeconds(3);
  private static final Duration IDLE = Duration.ofSeconds(30);

  private final Deque<Wire> idle = new ConcurrentLinkedDeque<>();
  private final RaftPeerId self;
  private final RaftPeer peer;
  private final Gatekeeper gatekeeper;
  private final Wires wires;

  PeerLink(RaftPeerId self, RaftPeer peer, Gatekeeper gatekeeper, Wires wires) {
    this.self = self;
    this.gatekeeper = gatekeeper;
    this.peer = peer;
    this.wires = wires;
  }

  <R> R call(byte kind, MessageLite request, Parser<R> parser, Duration patience)
      throws IOException {
    return parse(send(kind, request, patience), parser);
  }

  private <R> R parse(Wire.Frame reply, Parser<R> parser) throws IOException {
    if (reply.kind() != Wire.REPLY) {
      throw new IOException(
          peer.getId() + " answered: " + reply.parse(StringValue.parser()).getValue());
    }
    return reply.parse(parser);
  }

  private Wire.Frame send(byte kind, MessageLite request, Duration patience) throws IOException {
    Wire reused = idle.pollFirst();
    if (reused != null) {
      try {
        return exchange(reused, kind, request, patience);
      } catch (IOException e) {
        // Idle connections may be to a process that has gone. Raft's requests are safe to repeat.
        for (Wire other; (other = idle.pollFirst()) != null; ) {
          wires.discard(other);
        }
      }
    }
    return exchange(connect(), kind, request, patience);
  }

  private Wire.Frame exchange(Wire wire, byte kind, MessageLite request, Duration patience)
      throws IOException {
    try {
      wire.allow(patience);
      wire.write(kind, request);
      Wire.Frame reply = wire.read();
      wire.allow(IDLE);
      idle.addFirst(wire);
      return reply;
    } catch (IOException e) {
      wires.discard(wire);

      throw e;
    }
  }

  private Wire greet(Wire wire, Greeting greeting) throws IOException {
    try {
      wire.write(Wire.HELLO, greeting.toMessage());
      gatekeeper.meet(
          greeting.to(), Greeting.read(parse(wire.read(), StringValue.parser())).clusterId());
      return wire;
    } catch (IOException e) {
      wires.discard(wire);
      throw e;
    }
  }

  /** Looks the name up each time, since a node may come back at another address. */
  private Wire connect() throws IOException {
    Greeting greeting =
        new Greeting(self.toString(), peer.getId().toString(), gatekeeper.clusterId());
    HostAndPort address = HostAndPort.fromString(peer.getAddress());
    Socket socket = SocketChannel.open().socket();
    try {
      socket.connect(new InetSocketAddress(address.getHost(), address.getPort()), CONNECT_MILLIS);
      return greet(wires.adopt(socket, GREETING), greeting);
    } catch (IOException e) {
      socket.close();
      // Ratis would take a connect timeout, by its class, for an order to stop.
      throw new IOException("cannot reach " + peer.getId() + " at " + address, e);
    }
  }
}
