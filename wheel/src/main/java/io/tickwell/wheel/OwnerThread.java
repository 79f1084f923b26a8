package io.tickwell.wheel;

import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Starts, parks, wakes and ends the thread that owns a wheel.
 *
 * <p>The owner promises a tick by which it will look at the inbox again, and <em>then</em> empties
 * the inbox. A sender adds to the inbox, and <em>then</em> reads the promise. So either the owner
 * sees the entry or the sender sees the promise, and wakes the owner only if that is too late. Most
 * timeouts are long, so most senders make no system call.
 */
final class OwnerThread {
  /** There is no thread. */
  private static final long ABSENT = Long.MAX_VALUE;

  /** The promise of an owner that will look only when it is woken. */
  static final long WHEN_WOKEN = ABSENT - 1;

  /** The need of a sender for whom any tick will do. */
  static final long SOME_TIME = WHEN_WOKEN - 1;

  /** The owner has been woken, and will look before it parks. */
  private static final long WOKEN = -1;

  private final AtomicLong promise = new AtomicLong(ABSENT);
  private final ThreadFactory factory;
  private final Runnable loop;
  private volatile @Nullable Thread thread;

  OwnerThread(ThreadFactory factory, Runnable loop) {
    this.factory = factory;
    this.loop = loop;
  }

  /** Makes sure that the owner looks at the inbox by the tick. */
  void needBy(long tick) {
    if (tick < promise.get() && !wakeIfPresent()) {
      start();
    }
  }

  /** Returns false if there is no thread. */
  boolean wakeIfPresent() {
    if (promise.getAndUpdate(found -> found == ABSENT ? ABSENT : WOKEN) == ABSENT) {
      return false;
    }
    LockSupport.unpark(thread);
    return true;
  }

  /**
   * The owner stays absent until it has started, so no sender relies on a start that then fails.
   */
  private synchronized void start() {
    if (wakeIfPresent()) {
      return;
    }
    Thread created = factory.newThread(this::runOnceStarted);
    if (created == null) {
      throw new RejectedExecutionException("the timer's thread factory gave no thread");
    }
    thread = created;
    created.start();
    promise.set(WOKEN);
  }

  private void runOnceStarted() {
    synchronized (this) {
      // The lock keeps this thread's promises behind the one that start makes for it.
      promise.set(WOKEN);
    }
    loop.run();
  }

  void promise(long tick) {
    promise.set(tick);
  }

  /** Takes back a promise of a tick, unless the owner has been woken since. */
  boolean withdraw(long tick) {
    return promise.compareAndSet(tick, WHEN_WOKEN);
  }

  /** May return early. */
  void park(long nanos) {
    // A callback on this thread may have used up the permit, or left an interrupt.
    if (promise.get() != WOKEN) {
      Thread.interrupted();
      LockSupport.parkNanos(this, nanos);
    }
  }

  /** After a withdrawal, gives up the wheel, unless the owner has been woken since. */
  boolean retire() {
    return promise.compareAndSet(WHEN_WOKEN, ABSENT);
  }
}
