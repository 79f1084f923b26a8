package io.tickwell.client.routing;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.FutureCallback;
import com.google.common.util.concurrent.Futures;
import io.grpc.ConnectivityState;
import io.grpc.Context;
import io.grpc.Deadline;
import io.grpc.ManagedChannel;
import io.grpc.Status;
import io.tickwell.v1.AdminServiceGrpc;
import io.tickwell.v1.GetClusterRequest;
import io.tickwell.v1.GetClusterResponse;
import io.tickwell.wheel.TimerHandle;
import io.tickwell.wheel.WheelTimer;
import java.net.ConnectException;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Keeps a {@link ClusterView} fresh, by asking the nodes whenever a caller is held up. */
final class Discovery {
  private static final Backoff POLL = new Backoff(2, 30);
  private static final long PROBE_TIMEOUT_MILLIS = 1500;

  /** A first probe also pays for the connection, and for a cold JVM. */
  private static final long FIRST_PROBE_TIMEOUT_MILLIS = 3000;

  private final ClusterView view;
  private final Connections connections;
  private final WheelTimer timer;
  private final Duration connectTimeout;
  private final Set<String> watched = ConcurrentHashMap.newKeySet();

  Discovery(ClusterView view, Connections connections, WheelTimer timer, Duration connectTimeout) {
    this.timer = timer;
    this.view = view;
    this.connections = connections;
    this.connectTimeout = connectTimeout;
  }

  TimerHandle after(long millis, Runnable action) {
    return timer.schedule(Duration.ofMillis(millis), action);
  }

  /** Asks each address that is not being asked, and was not asked within the pause. */
  void refresh(long pauseMillis) {
    for (String address : view.startProbes(System.nanoTime(), MILLISECONDS.toNanos(pauseMillis))) {
      timer.execute(() -> Context.ROOT.run(() -> probe(address)));
    }
  }

  /** Refreshes until the lookup finds something. It never fails on the caller's stack. */
  <T> CompletableFuture<T> await(Supplier<@Nullable T> lookup, Deadline deadline) {
    CompletableFuture<T> found = new CompletableFuture<>();
    poll(lookup, deadline, System.nanoTime(), 0, found);
    return found;
  }

  private <T> void poll(
      Supplier<@Nullable T> lookup,
      Deadline deadline,
      long start,
      int polls,
      CompletableFuture<T> found) {
    boolean over = connections.isClosed() || deadline.isExpired();
    T value = over ? null : lookup.get();
    if (value != null) {
      found.complete(value);
    } else if (polls > 0 && (over || hasFailedToConnect(start))) {
      found.completeExceptionally(
          connections.isClosed()
              ? CallFailure.closed()
              : CallFailure.unsent(Status.UNAVAILABLE, view.obstacle()));
    } else if (!found.isDone()) {
      refresh(Router.URGENT_PAUSE_MILLIS);
      after(POLL.millis(polls), () -> poll(lookup, deadline, start, polls + 1, found));
    }
  }

  private boolean hasFailedToConnect(long start) {
    return System.nanoTime() - start > connectTimeout.toNanos() && view.isUnreachable();
  }

  private void probe(String address) {
    ManagedChannel channel;
    try {
      channel = connections.to(address);
    } catch (IllegalArgumentException e) {
      view.failed(address, "not a valid address", System.nanoTime());
      return;
    }
    channel.resetConnectBackoff();
    boolean known = view.isAnswering(address, System.nanoTime());
    Futures.addCallback(
        AdminServiceGrpc.newFutureStub(channel)
            .withDeadlineAfter(
                known ? PROBE_TIMEOUT_MILLIS : FIRST_PROBE_TIMEOUT_MILLIS, MILLISECONDS)
            .getCluster(GetClusterRequest.getDefaultInstance()),
        new FutureCallback<>() {
          @Override
          public void onSuccess(@Nullable GetClusterResponse answer) {
            view.answered(address, requireNonNull(answer), System.nanoTime());
            watch(address, channel);
          }

          @Override
          public void onFailure(Throwable failure) {
            view.failed(address, reason(failure), System.nanoTime());
            if (Status.fromThrowable(failure).getCode() == Status.Code.DEADLINE_EXCEEDED) {
              // TCP takes many minutes to give up on a host that has vanished.
              channel.enterIdle();
            }
          }
        },
        timer);
  }

  private void watch(String address, ManagedChannel channel) {
    if (watched.add(address)) {
      channel.notifyWhenStateChanged(
          ConnectivityState.READY,
          () -> {
            watched.remove(address);
            view.disconnected(address, System.nanoTime());
          });
    }
  }

  private static String reason(Throwable failure) {
    Throwable cause = Throwables.getRootCause(failure);
    if (cause instanceof ConnectException) {
      return "connection refused";
    }
    if (cause instanceof UnknownHostException) {
      return "unknown host";
    }
    return switch (Status.fromThrowable(failure).getCode()) {
      case DEADLINE_EXCEEDED -> "no answer";
      case UNIMPLEMENTED, INTERNAL, UNKNOWN -> "not a node's gRPC port";
      default -> "connection failed";
    };
  }
}
