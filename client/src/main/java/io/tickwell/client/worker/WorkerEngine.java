package io.tickwell.client.worker;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.grpc.Deadline;
import io.grpc.Status;
import io.tickwell.client.routing.CallFailure;
import io.tickwell.client.routing.Router;
import io.tickwell.protocol.ShardTable;
import io.tickwell.v1.Firing;
import io.tickwell.v1.SubscribeRequest.Failure;
import io.tickwell.v1.SubscribeResponse;
import io.tickwell.wheel.TimerHandle;
import io.tickwell.wheel.WheelTimer;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One worker. A firing goes from the network thread straight to a handler's thread. The control
 * thread does all the sending and the timekeeping. The backlog is the lock for all their state.
 */
public final class WorkerEngine {
  private static final Duration TICK = Duration.ofMillis(50);

  /** How long results gather before they are sent, while the windows can afford it. */
  private static final Duration GATHER = Duration.ofMillis(5);

  // How long a drained worker keeps trying: to have its results confirmed, and only to say goodbye.
  private static final long CONFIRM_NANOS = SECONDS.toNanos(15);
  private static final long LEAVE_NANOS = SECONDS.toNanos(3);

  private final Router router;
  private final WorkerSettings settings;
  private final Backlog backlog;
  private final HandlerPool handlers;
  private final WheelTimer control;
  private final ExecutorService listening;
  private final CompletableFuture<Void> ready = new CompletableFuture<>();
  private final CompletableFuture<Void> stopped = new CompletableFuture<>();

  /** Empty until the cluster's shards are known. Written under the lock, on the control thread. */
  private Map<Integer, ShardLink> links = Map.of();

  private @Nullable CompletableFuture<ShardTable> discovery;
  private @Nullable TimerHandle ticking;
  private boolean ended;
  private boolean pumpScheduled;
  private boolean stopping;
  private long stoppingSince;
  private boolean drained;
  private long drainedSince;

  /**
   * @param control runs its callbacks one at a time. All of a client's workers share it
   */
  public WorkerEngine(Router router, WheelTimer control, WorkerSettings settings) {
    this.control = control;
    this.router = router;
    this.settings = settings;
    backlog = new Backlog(settings.concurrency());
    handlers = new HandlerPool(settings, backlog, this::onResult, this::onExpired);
    listening = Executors.newSingleThreadExecutor(settings.threads("acks", false));
  }

  public void start() {
    handlers.start();
    control.execute(
        () -> {
          if (!ended) {
            ticking = control.repeat(TICK, this::tick);
            discover();
          }
        });
  }

  /** Completes, on a thread that must not block, once every shard has had a Report. */
  public CompletableFuture<Void> ready() {
    return ready;
  }

  /** Completes after the ack listener has heard all. */
  public CompletableFuture<Void> stopped() {
    return stopped;
  }

  /** No firing is taken for a handler after this returns. */
  public void stop() {
    synchronized (backlog) {
      if (!stopping) {
        stopping = true;
        stoppingSince = System.nanoTime();
        release(backlog.takeAll());
        pumpSoon();
      }
    }
  }

  private void discover() {
    discovery = router.awaitRing(Deadline.after(1, TimeUnit.DAYS));
    discovery.whenCompleteAsync(
        (ring, failure) -> {
          if (ended) {
            return;
          }
          if (failure == null) {
            link(ring);
          } else {
            ready.completeExceptionally(failure);
            discover();
          }
        },
        control);
  }

  private void link(ShardTable ring) {
    long session = new SecureRandom().nextLong(1, Long.MAX_VALUE);
    Map<Integer, ShardLink> all = new HashMap<>();
    for (int shard : ring.ids()) {
      ShardSession own = new ShardSession(settings.queue(), shard, session);
      all.put(shard, new ShardLink(router, shard, own, backlog, new StreamEvents()));
    }
    synchronized (backlog) {
      links = all;
    }
    pump();
  }

  private final class StreamEvents implements ShardLink.Events {
    @Override
    public void onResponse(ShardSession session, long stream, SubscribeResponse response) {
      ShardSession.Received received;
      boolean urgent;
      synchronized (backlog) {
        received = session.receive(stream, response, System.nanoTime());
        urgent = response.hasOpened() || stopping;
        for (Delivery delivery : received.arrived()) {
          if (stopping || !backlog.offer(delivery)) {
            session.release(delivery);
            urgent = true;
          }
        }
        urgent |= !received.arrived().isEmpty() && !backlog.isAhead(links.size());
        // Under the lock, so that it cannot come after the worker's last word.
        onConfirmed(received.confirmed());
      }
      handlers.wake();
      if (urgent) {
        pumpSoon();
      }
    }

    @Override
    public void onEnd(ShardSession session, long stream, Status status) {
      synchronized (backlog) {
        session.ended(stream, status.isOk());
        pumpSoon();
      }
      CallFailure failure = CallFailure.answered(status);
      if (failure.refused()) {
        ready.completeExceptionally(failure);
      }
    }
  }

  private void onResult(Delivery delivery, @Nullable Failure failure) {
    if (failure == null) {
      session(delivery).ack(delivery);
    } else {
      session(delivery).fail(delivery, failure);
    }
    pumpSoon();
  }

  /** The shard finds that it is too late, and ends it. */
  private void onExpired(Delivery delivery) {
    session(delivery).release(delivery);
    pumpSoon();
  }

  private void onConfirmed(List<Delivery> confirmed) {
    Consumer<Firing> listener = settings.ackListener();
    if (listener == null || confirmed.isEmpty()) {
      backlog.forgotten(confirmed);
      return;
    }
    listening.execute(
        () -> {
          confirmed.stream().filter(Delivery::succeeded).map(Delivery::firing).forEach(listener);
          synchronized (backlog) {
            backlog.forgotten(confirmed);
          }
        });
  }

  private void release(List<Delivery> deliveries) {
    deliveries.forEach(delivery -> session(delivery).release(delivery));
  }

  private ShardSession session(Delivery delivery) {
    return requireNonNull(links.get(delivery.shard)).session;
  }

  private void pumpSoon() {
    synchronized (backlog) {
      if (!pumpScheduled) {
        pumpScheduled = true;
        boolean gather = !stopping && backlog.isAhead(links.size());
        control.schedule(gather ? GATHER : Duration.ZERO, this::scheduledPump);
      }
    }
  }

  private void scheduledPump() {
    synchronized (backlog) {
      pumpScheduled = false;
    }
    pump();
  }

  private void tick() {
    synchronized (backlog) {
      long now = System.nanoTime();
      release(backlog.takeStale(now));
      handlers.abandon(now, settings.timeLimit().toNanos(), "the handler ran past its time limit");
      if (stopping && now - stoppingSince >= settings.drainTimeout().toNanos()) {
        handlers.abandon(now, 0, "the handler was still running when its worker stopped");
      }
    }
    pump();
  }

  private void pump() {
    if (ended) {
      return;
    }
    long now = System.nanoTime();
    synchronized (backlog) {
      if (stopping && !drained && handlers.isIdle()) {
        drained = true;
        drainedSince = now;
      }
      for (ShardLink link : links.values()) {
        link.session.setWindow(backlog.window(link.shard, links.size()));
        if (stopping) {
          link.session.leave();
        }
      }
    }
    links.values().forEach(link -> link.pump(now));
    boolean attached;
    boolean over;
    synchronized (backlog) {
      attached = !links.isEmpty() && all(ShardSession::isAttached);
      long patience = held() > 0 ? CONFIRM_NANOS : LEAVE_NANOS;
      over = drained && (all(ShardSession::hasLeft) || now - drainedSince > patience);
    }
    if (attached) {
      ready.complete(null);
    }
    if (over) {
      end();
    }
  }

  private boolean all(Predicate<ShardSession> condition) {
    return links.values().stream().allMatch(link -> condition.test(link.session));
  }

  private int held() {
    return links.values().stream().mapToInt(link -> link.session.held()).sum();
  }

  private void end() {
    ended = true;
    if (ticking != null) {
      ticking.cancel();
    }
    handlers.shutdown();
    if (discovery != null) {
      discovery.cancel(false);
    }
    links.values().forEach(ShardLink::disconnect);
    ready.completeExceptionally(
        CallFailure.unsent(Status.CANCELLED, "the worker stopped before it was ready"));
    int unconfirmed;
    synchronized (backlog) {
      unconfirmed = held();
    }
    listening.execute(
        () -> {
          if (unconfirmed == 0) {
            stopped.complete(null);
          } else {
            String problem =
                "the cluster did not confirm %d results from queue %s, so those tasks may fire again"
                    .formatted(unconfirmed, settings.queue());
            stopped.completeExceptionally(
                CallFailure.unknown(Status.UNAVAILABLE.withDescription(problem)));
          }
        });
    listening.shutdown();
  }
}
