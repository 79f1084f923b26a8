package io.tickwell.server.cluster;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What health checks are told. Calls wait out an election, so a node that was ready stays so
 * through one; otherwise every node would leave its load balancer at once.
 */
public final class Readiness {
  private static final Logger LOG = LoggerFactory.getLogger(Readiness.class);
  private static final long GRACE_NANOS = SECONDS.toNanos(3);
  private static final long FIRST_WARNING_NANOS = SECONDS.toNanos(10);
  private static final long NEXT_WARNING_NANOS = SECONDS.toNanos(60);

  private final CompletableFuture<Void> first = new CompletableFuture<>();
  private final Consumer<Boolean> listener;
  private volatile Optional<String> obstacle = Optional.of("the node is starting");
  private long clearNanos;
  private long warnNanos;

  public Readiness(Consumer<Boolean> listener, long nowNanos) {
    this.listener = listener;
    warnNanos = nowNanos + FIRST_WARNING_NANOS;
  }

  /** Completes when the node is first ready. */
  public CompletableFuture<Void> first() {
    return first;
  }

  /** Why the node is not ready, or nothing if it is. */
  public Optional<String> obstacle() {
    return obstacle;
  }

  void observe(Optional<String> found, long nowNanos) {
    if (found.isEmpty()) {
      clearNanos = nowNanos;
      warnNanos = nowNanos + FIRST_WARNING_NANOS;
      show(found);
      first.complete(null);
    } else if (!first.isDone() || nowNanos - clearNanos > GRACE_NANOS) {
      show(found);
      if (nowNanos - warnNanos > 0) {
        LOG.warn("not ready: {}", found.get());
        warnNanos = nowNanos + NEXT_WARNING_NANOS;
      }
    }
  }

  void stopping() {
    show(Optional.of("the node is stopping"));
  }

  private void show(Optional<String> found) {
    obstacle = found;
    listener.accept(found.isEmpty());
  }
}
