package io.tickwell.server.raft.transport;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import java.io.Closeable;
import java.io.IOException;
import java.net.Socket;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;

/**
 * A node's open connections. It closes any that is overdue, since a blocked write has no timeout.
 */
final class Wires implements Closeable {
  private static final int MOST = 1024;
  private static final long CHECK_MILLIS = 250;

  private final Set<Wire> open = ConcurrentHashMap.newKeySet();
  private final ScheduledExecutorService reaper =
      Executors.newSingleThreadScheduledExecutor(
          new ThreadFactoryBuilder().setDaemon(true).setNameFormat("tickwell-raft-reaper").build());

  Wires() {
    reaper.scheduleWithFixedDelay(
        () -> open.stream().filter(Wire::isOverdue).forEach(this::discard),
        CHECK_MILLIS,
        CHECK_MILLIS,
        MILLISECONDS);
  }

  /** Takes charge of a connected socket. */
  Wire adopt(Socket socket, Duration patience) throws IOException {
    Wire wire = new Wire(socket, patience);
    open.add(wire);
    if (reaper.isShutdown() || open.size() > MOST) {
      discard(wire);
      throw new IOException("the node is stopping, or has too many Raft connections");
    }
    return wire;
  }

  void discard(Wire wire) {
    open.remove(wire);
    wire.close();
  }

  @Override
  public void close() {
    reaper.shutdownNow();
    open.forEach(this::discard);
  }
}
