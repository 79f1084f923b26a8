package io.tickwell.client.worker;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.grpc.CallOptions;
import io.grpc.ClientCall;
import io.grpc.Metadata;
import io.grpc.Status;
import io.tickwell.client.routing.Backoff;
import io.tickwell.client.routing.Route;
import io.tickwell.client.routing.Router;
import io.tickwell.v1.SubscribeRequest;
import io.tickwell.v1.SubscribeResponse;
import io.tickwell.v1.TimerServiceGrpc;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Carries one {@link ShardSession} over gRPC streams. Only the control thread pumps it. */
final class ShardLink {
  /** Told of a stream's events on network threads, without the lock. */
  interface Events {
    void onResponse(ShardSession session, long stream, SubscribeResponse response);

    void onEnd(ShardSession session, long stream, Status status);
  }

  private static final Backoff REOPEN = new Backoff(5, 250);

  /** Two missed heartbeats are reason to ask the other nodes who leads. */
  private static final long SUSPECT_NANOS = MILLISECONDS.toNanos(2 * Router.SLOW_MILLIS);

  /** A new stream may have gone to the very node whose silence ended the last. */
  private static final long SUSPECT_UNATTACHED_NANOS = MILLISECONDS.toNanos(100);

  private record OpenStream(Route route, ClientCall<SubscribeRequest, SubscribeResponse> call) {}

  final int shard;
  final ShardSession session;
  private final Router router;
  private final Object lock;
  private final Events events;
  private @Nullable OpenStream current;
  private long openedAt;
  private long reopenAt = System.nanoTime();
  private int shortStreams;

  ShardLink(Router router, int shard, ShardSession session, Object lock, Events events) {
    this.router = router;
    this.shard = shard;
    this.session = session;
    this.lock = lock;
    this.events = events;
  }

  /** Sends what the session has to say, and replaces a stream that is of no more use. */
  void pump(long now) {
    List<SubscribeRequest> messages;
    boolean wanted;
    boolean needed;
    boolean suspect;
    synchronized (lock) {
      messages = session.poll(now);
      wanted = session.hasStream();
      needed = session.needsStream();
      suspect =
          needed
              || session.silence(now)
                  > (session.isAttached() ? SUSPECT_NANOS : SUSPECT_UNATTACHED_NANOS);
    }
    OpenStream stream = current;
    if (stream != null) {
      messages.forEach(stream.call()::sendMessage);
      if ((suspect && router.isSuperseded(shard, stream.route()))
          || router.isDetour(shard, stream.route())
          || !wanted) {
        disconnect();
        shortStreams = now - openedAt > ShardSession.OPEN_TIMEOUT_NANOS ? 0 : shortStreams + 1;
        reopenAt =
            shortStreams == 0 ? now : now + MILLISECONDS.toNanos(REOPEN.millis(shortStreams));
      }
    }
    if (current == null && needed && now - reopenAt >= 0) {
      Route route = router.route(shard);
      if (route != null) {
        connect(route, now);
      }
    }
  }

  void disconnect() {
    if (current != null) {
      synchronized (lock) {
        session.ended(session.stream(), false);
      }
      current.call().cancel("the worker left this stream", null);
      current = null;
    }
  }

  private void connect(Route route, long now) {
    SubscribeRequest open;
    long stream;
    synchronized (lock) {
      open = session.open(now);
      stream = session.stream();
    }
    ClientCall<SubscribeRequest, SubscribeResponse> call =
        router
            .channel(shard, route)
            .newCall(TimerServiceGrpc.getSubscribeMethod(), CallOptions.DEFAULT);
    current = new OpenStream(route, call);
    openedAt = now;
    call.start(
        new ClientCall.Listener<>() {
          @Override
          public void onMessage(SubscribeResponse response) {
            events.onResponse(session, stream, response);
          }

          @Override
          public void onClose(Status status, Metadata trailers) {
            events.onEnd(session, stream, status);
          }
        },
        new Metadata());
    // The window bounds what comes, and heartbeats must never wait behind firings.
    call.request(Integer.MAX_VALUE);
    call.sendMessage(open);
  }
}
