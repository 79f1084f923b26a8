package io.tickwell.client;

import java.util.concurrent.CompletableFuture;

/**
 * Runs a handler on a queue's due tasks. It rides out failovers and restarts of the cluster, and
 * keeps the JVM alive until it has stopped.
 */
public interface Worker extends AutoCloseable {
  /**
   * The worker whose handler or ack listener is running on this thread.
   *
   * @throws IllegalStateException on any other thread
   */
  static Worker current() {
    return QueueWorker.current();
  }

  /**
   * Completes once the worker has attached to every shard. Fails if no address answers within the
   * {@linkplain ClientOptions#withConnectTimeout connect timeout} or a node refuses it, though the
   * worker keeps trying. Also fails if it stops first.
   */
  CompletableFuture<Void> ready();

  /**
   * Starts to drain, and returns {@link #stopped}. No firing is handed to the handler from now on;
   * those waiting go back to the cluster, and those running may finish until the drain timeout.
   */
  CompletableFuture<Void> stop();

  /**
   * Completes once the worker has drained. Fails with a {@link TickwellException} if the cluster
   * did not confirm its last results, so that those tasks may fire again.
   */
  CompletableFuture<Void> stopped();

  /**
   * Drains and waits. On one of the worker's own threads, or an interrupted one, it does not wait.
   */
  @Override
  void close();
}
