package io.tickwell.client.worker;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.tickwell.v1.SubscribeRequest.Failure;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Runs a backlog's firings. One thread is woken at a time, and it wakes the next only if more is
 * waiting, so a handful of quick handlers costs one wake-up. The backlog is the worker's lock.
 */
final class HandlerPool {
  /** Told, under the lock, how each run ended. */
  interface Results {
    void accept(Delivery delivery, @Nullable Failure failure);
  }

  /** A thread, for as long as it finds firings. */
  private static final class Runner {
    final Thread thread = Thread.currentThread();

    /** Null once it is abandoned. */
    @Nullable Delivery delivery;

    long startedAt;
  }

  private final WorkerSettings settings;
  private final Backlog backlog;
  private final Results results;
  private final Consumer<Delivery> release;
  private final ThreadPoolExecutor threads;
  private final Set<Runner> runners = new HashSet<>();
  private boolean waking;

  HandlerPool(
      WorkerSettings settings, Backlog backlog, Results results, Consumer<Delivery> release) {
    this.release = release;
    this.settings = settings;
    this.backlog = backlog;
    this.results = results;
    // Daemons, so that a handler that ignores its interrupt cannot keep the JVM alive.
    threads =
        new ThreadPoolExecutor(
            1,
            Integer.MAX_VALUE,
            60,
            SECONDS,
            new SynchronousQueue<>(),
            settings.threads("handler", true),
            new ThreadPoolExecutor.DiscardPolicy());
  }

  void start() {
    threads.prestartCoreThread();
  }

  /** Wakes a thread if a firing needs one. Called without the lock, which that thread will want. */
  void wake() {
    boolean needed;
    synchronized (backlog) {
      needed = claimWaking();
    }
    if (needed) {
      threads.execute(this::run);
    }
  }

  /** Gives up on handlers that have run for this long. Called under the lock. */
  void abandon(long now, long limitNanos, String reason) {
    for (Runner runner : runners) {
      Delivery delivery = runner.delivery;
      if (delivery != null && now - runner.startedAt >= limitNanos) {
        runner.delivery = null;
        runner.thread.interrupt();
        backlog.abandoned(delivery);
        results.accept(delivery, Failure.newBuilder().setReason(reason).setAbandoned(true).build());
      }
    }
  }

  /** Whether only abandoned handlers are running. Called under the lock. */
  boolean isIdle() {
    return runners.stream().allMatch(runner -> runner.delivery == null);
  }

  void shutdown() {
    threads.shutdown();
  }

  private boolean claimWaking() {
    boolean needed = !waking && backlog.hasWaiting() && runners.size() < settings.concurrency();
    waking |= needed;
    return needed;
  }

  private void run() {
    Runner runner = new Runner();
    Failure failure = null;
    for (boolean first = true; ; first = false) {
      Delivery next;
      boolean wakeAnother;
      synchronized (backlog) {
        long now = System.nanoTime();
        if (first) {
          waking = false;
          runners.add(runner);
        } else {
          finish(runner, failure, now);
        }
        for (next = backlog.take(); next != null && next.hasExpired(now); next = backlog.take()) {
          backlog.passedOver(next);
          release.accept(next);
        }
        if (next == null) {
          runners.remove(runner);
          return;
        }
        runner.delivery = next;
        runner.startedAt = now;
        wakeAnother = claimWaking();
      }
      if (wakeAnother) {
        threads.execute(this::run);
      }
      failure = settings.handler().apply(next.firing());
    }
  }

  private void finish(Runner runner, @Nullable Failure failure, long now) {
    // Interrupts are sent under the lock, so none meant for this handler can reach the next.
    Thread.interrupted();
    Delivery delivery = runner.delivery;
    if (delivery == null) {
      backlog.abandonedReturned();
    } else {
      backlog.finished(delivery, now - runner.startedAt);
      results.accept(delivery, failure);
    }
  }
}
