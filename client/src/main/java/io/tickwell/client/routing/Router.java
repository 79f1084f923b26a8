package io.tickwell.client.routing;

import static com.google.common.util.concurrent.MoreExecutors.directExecutor;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.grpc.Channel;
import io.grpc.Deadline;
import io.grpc.ManagedChannel;
import io.grpc.MethodDescriptor;
import io.grpc.Status;
import io.tickwell.protocol.Limits;
import io.tickwell.protocol.ShardTable;
import io.tickwell.wheel.WheelTimer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Sends calls to shard leaders, for the SDK and for nodes that forward. No method blocks. Futures
 * complete on network threads, and fail with {@link CallFailure}.
 */
public final class Router implements AutoCloseable {
  /** In place of a shard: any node will do. */
  public static final int ANY_NODE = -1;

  /** A node that has said nothing for this long may have been replaced. */
  public static final long SLOW_MILLIS = 300;

  // The least time between two probes of one address: when a call has no route, when one is slow,
  // and when calls are being forwarded.
  static final long URGENT_PAUSE_MILLIS = 40;
  private static final long SLOW_PAUSE_MILLIS = 140;
  private static final long FORWARDING_PAUSE_MILLIS = 2000;

  private final boolean forClient;
  private final Connections connections = new Connections();

  /** Never closed, so that calls can still fail on it after a close. Its thread ends if idle. */
  private final WheelTimer timer =
      WheelTimer.builder(directExecutor())
          .tick(Duration.ofNanos(100_000))
          .threadFactory(
              new ThreadFactoryBuilder().setDaemon(true).setNameFormat("tickwell-router").build())
          .build();

  private final ClusterView view;
  private final Discovery discovery;
  private final Exchanges exchanges = new Exchanges(this);

  private Router(List<String> addresses, boolean forClient, Duration connectTimeout) {
    this.forClient = forClient;
    view = new ClusterView(addresses, forClient, System.nanoTime());
    discovery = new Discovery(view, connections, timer, connectTimeout);
  }

  /** A router that calls only leaders, and passes {@code RESOURCE_EXHAUSTED} back to its caller. */
  public static Router forNode(List<String> addresses) {
    return new Router(addresses, false, Limits.LONGEST_DELAY);
  }

  /** A router that has a node forward when the leader is out of reach, and waits out overload. */
  public static Router forClient(List<String> addresses, Duration connectTimeout) {
    return new Router(addresses, true, connectTimeout);
  }

  /**
   * Sends the request until it is answered or the deadline passes, so it must be safe to repeat.
   * Cancelling the future cancels the call. The method is unary, or a stream of such calls.
   */
  public <Q, R> CompletableFuture<R> call(
      int shard, MethodDescriptor<Q, R> method, Q request, Deadline deadline) {
    return call(shard, method, request, deadline, response -> Status.OK);
  }

  /** As the other {@code call}, but a response counts as the status that the verdict gives it. */
  public <Q, R> CompletableFuture<R> call(
      int shard,
      MethodDescriptor<Q, R> method,
      Q request,
      Deadline deadline,
      Function<R, Status> verdict) {
    return new RoutedCall<>(this, discovery, shard, method, request, deadline, verdict).start();
  }

  /** A channel for one stream to the shard's leader. The router learns from how the stream ends. */
  public CompletableFuture<Channel> leaderChannel(int shard, Deadline deadline) {
    return discovery.await(
        () -> {
          Route route = route(shard);
          return route == null ? null : channel(shard, route);
        },
        deadline);
  }

  /** The timer of the router's own waits. Its callbacks must not block. */
  public WheelTimer timer() {
    return timer;
  }

  /** The shared connection to one node. */
  public ManagedChannel nodeChannel(String address) {
    return connections.to(address);
  }

  /** The cluster's shards, or null until a node has told them. */
  public @Nullable ShardTable ring() {
    return view.ring();
  }

  /** The cluster's shards, once a node has told them. */
  public CompletableFuture<ShardTable> awaitRing(Deadline deadline) {
    return discovery.await(view::ring, deadline);
  }

  /** The best route now. If there is none, it starts to look for one. */
  public @Nullable Route route(int shard) {
    Route route = view.route(shard, System.nanoTime());
    if (route == null) {
      discovery.refresh(URGENT_PAUSE_MILLIS);
    } else if (!route.direct()) {
      discovery.refresh(FORWARDING_PAUSE_MILLIS);
    }
    return route;
  }

  /** A channel along a route. The router learns from how its calls end. */
  public Channel channel(int shard, Route route) {
    return new RouteChannel(
        connections.to(route.address()),
        route.direct(),
        leader -> {
          view.hint(shard, leader);
          discovery.refresh(URGENT_PAUSE_MILLIS);
        });
  }

  /** For a caller whose route is slow to answer: asks around, and says whether to leave it. */
  public boolean isSuperseded(int shard, Route route) {
    // A call to any node may be a long poll, which is slow by design.
    discovery.refresh(shard == ANY_NODE ? FORWARDING_PAUSE_MILLIS : SLOW_PAUSE_MILLIS);
    return view.isSuperseded(shard, route, System.nanoTime());
  }

  /**
   * Whether a route goes through another node although the leader is in reach. A stream should
   * leave it, or that node's failure would hold up a shard that it does not lead.
   */
  public boolean isDetour(int shard, Route route) {
    Route best = route.direct() ? null : route(shard);
    return best != null && best.direct();
  }

  /** The symptom, with its cause if the nodes' answers show one. */
  public String explain(String symptom) {
    return view.lacksMajority() ? symptom + "; " + ClusterView.NO_MAJORITY : symptom;
  }

  /** Disconnects. Calls in flight fail. */
  @Override
  public void close() {
    connections.close();
  }

  Exchanges exchanges() {
    return exchanges;
  }

  boolean waitsOutOverload() {
    return forClient;
  }
}
