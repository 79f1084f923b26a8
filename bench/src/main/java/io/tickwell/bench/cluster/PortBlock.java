package io.tickwell.bench.cluster;

import com.google.common.net.InetAddresses;
import java.io.Closeable;
import java.io.IOException;
import java.net.BindException;
import java.net.ServerSocket;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Three free, consecutive loopback ports for one node.
 *
 * <p>Blocks are four ports wide, and the owner listens on the fourth. That keeps other processes'
 * clusters out even while the node is down, and ends with the owner however it dies.
 */
public final class PortBlock implements Closeable {
  public static final String HOST = "127.0.0.1";

  // Below the ephemeral ports of Linux and macOS, which any outgoing connection might take.
  private static final int LOWEST_PORT = 20_000;
  private static final int BLOCKS = 2_500;
  private static final int NODE_PORTS = 3;
  private static final int TRIES = 100;

  private final ServerSocket claim;

  private PortBlock(ServerSocket claim) {
    this.claim = claim;
  }

  public static PortBlock reserve() throws IOException {
    for (int tried = 1; ; tried++) {
      int block = ThreadLocalRandom.current().nextInt(BLOCKS);
      try {
        return reserve(LOWEST_PORT + block * (NODE_PORTS + 1));
      } catch (BindException e) {
        if (tried == TRIES) {
          throw new IOException("found no free ports on " + HOST + ": " + e.getMessage(), e);
        }
      }
    }
  }

  static PortBlock reserve(int firstPort) throws IOException {
    ServerSocket claim = listen(firstPort + NODE_PORTS);
    try {
      for (int port = firstPort; port < firstPort + NODE_PORTS; port++) {
        listen(port).close();
      }
    } catch (IOException e) {
      claim.close();
      throw e;
    }
    return new PortBlock(claim);
  }

  /** The first port, which is the node's gRPC port. */
  public int port() {
    return claim.getLocalPort() - NODE_PORTS;
  }

  public String address() {
    return HOST + ":" + port();
  }

  public String httpAddress() {
    return HOST + ":" + (port() + 1);
  }

  @Override
  public void close() throws IOException {
    claim.close();
  }

  private static ServerSocket listen(int port) throws IOException {
    return new ServerSocket(port, 1, InetAddresses.forString(HOST));
  }
}
