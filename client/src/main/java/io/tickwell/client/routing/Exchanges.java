package io.tickwell.client.routing;

import static java.util.Objects.requireNonNull;

import io.grpc.CallOptions;
import io.grpc.ClientCall;
import io.grpc.Deadline;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.Status;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Sends one request and gets its response. If the method is a two-way stream that answers each
 * request in turn, the stream is kept for the next, which costs about half of what a new call does.
 */
final class Exchanges {
  /** Short, since a connection may die unnoticed. */
  private static final Duration IDLE = Duration.ofSeconds(2);

  private static final int MOST_IDLE = 256;

  /** Ends an exchange that is still going. */
  interface Canceller {
    void cancel(String reason);
  }

  private record Key(int shard, Route route, MethodDescriptor<?, ?> method) {}

  private final Router router;

  /** The newest is first. The lock on this map also guards each stream's listener. */
  private final Map<Key, Deque<Stream<?, ?>>> idle = new HashMap<>();

  Exchanges(Router router) {
    this.router = router;
  }

  /**
   * The listener hears what it would from a unary call. A stream leaves the deadline to the caller.
   */
  <Q, R> Canceller start(
      int shard,
      Route route,
      MethodDescriptor<Q, R> method,
      Q request,
      Deadline deadline,
      ClientCall.Listener<R> listener) {
    if (method.getType() == MethodDescriptor.MethodType.UNARY) {
      ClientCall<Q, R> call =
          router.channel(shard, route).newCall(method, CallOptions.DEFAULT.withDeadline(deadline));
      call.start(listener, new Metadata());
      call.request(1);
      call.sendMessage(request);
      call.halfClose();
      return reason -> call.cancel(reason, null);
    }
    Key key = new Key(shard, route, method);
    Stream<Q, R> kept = take(key, listener);
    Stream<Q, R> stream = kept != null ? kept : new Stream<>(key, method, listener).open();
    stream.send(request);
    return reason -> stream.cancel(listener, reason);
  }

  @SuppressWarnings("unchecked") // The key names the method.
  private <Q, R> @Nullable Stream<Q, R> take(Key key, ClientCall.Listener<R> listener) {
    synchronized (idle) {
      Deque<Stream<?, ?>> streams = idle.get(key);
      Stream<Q, R> stream = streams == null ? null : (Stream<Q, R>) streams.pollFirst();
      if (stream != null) {
        stream.listener = listener;
      }
      return stream;
    }
  }

  /** Returns false if there is no room for it. */
  private boolean keep(Stream<?, ?> stream) {
    Deque<Stream<?, ?>> streams = idle.get(stream.key);
    if (streams == null) {
      streams = new ArrayDeque<>();
      idle.put(stream.key, streams);
      router.timer().schedule(IDLE, () -> sweep(stream.key));
    }
    stream.idleSince = System.nanoTime();
    return streams.size() < MOST_IDLE && streams.offerFirst(stream);
  }

  private void sweep(Key key) {
    List<Stream<?, ?>> stale = new ArrayList<>();
    synchronized (idle) {
      Deque<Stream<?, ?>> streams = requireNonNull(idle.get(key));
      while (!streams.isEmpty()
          && System.nanoTime() - streams.getLast().idleSince >= IDLE.toNanos() / 2) {
        stale.add(streams.removeLast());
      }
      if (streams.isEmpty()) {
        idle.remove(key);
      } else {
        router.timer().schedule(IDLE, () -> sweep(key));
      }
    }
    stale.forEach(stream -> stream.end("the stream is idle"));
  }

  private final class Stream<Q, R> extends ClientCall.Listener<R> {
    final Key key;
    private final ClientCall<Q, R> call;
    ClientCall.@Nullable Listener<R> listener;
    long idleSince;
    private boolean cancelled;

    Stream(Key key, MethodDescriptor<Q, R> method, ClientCall.Listener<R> listener) {
      this.key = key;
      this.listener = listener;
      call = router.channel(key.shard(), key.route()).newCall(method, CallOptions.DEFAULT);
    }

    Stream<Q, R> open() {
      call.start(this, new Metadata());
      call.request(Integer.MAX_VALUE);
      return this;
    }

    /** An answer can come, and the next exchange begin, before this has returned. */
    synchronized void send(Q request) {
      call.sendMessage(request);
    }

    synchronized void end(String reason) {
      call.cancel(reason, null);
    }

    /** The stream may have gone on to another exchange, which must not suffer. */
    void cancel(ClientCall.Listener<R> owner, String reason) {
      synchronized (idle) {
        if (!owner.equals(listener)) {
          return;
        }
        cancelled = true;
      }
      end(reason);
    }

    @Override
    public void onMessage(R response) {
      ClientCall.Listener<R> answered;
      boolean kept;
      synchronized (idle) {
        answered = listener;
        listener = null;
        kept = answered != null && !cancelled && keep(this);
      }
      if (!kept) {
        end("the stream is not needed");
      }
      if (answered != null) {
        answered.onMessage(response);
        answered.onClose(Status.OK, new Metadata());
      }
    }

    @Override
    public void onClose(Status status, Metadata trailers) {
      ClientCall.Listener<R> waiting;
      synchronized (idle) {
        waiting = listener;
        listener = null;
        Deque<Stream<?, ?>> streams = idle.get(key);
        if (streams != null) {
          streams.remove(this);
        }
      }
      if (waiting != null) {
        waiting.onClose(status, trailers);
      }
    }
  }
}
