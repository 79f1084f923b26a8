package io.tickwell.wheel;

import static java.util.Objects.requireNonNull;

import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import org.jspecify.annotations.Nullable;

/**
 * One timer: the caller's handle, the inbox's node and the wheel's entry in a single object.
 *
 * <pre>
 * QUEUED --&gt; ARMED       the owner thread takes it from the inbox into the wheel
 * ARMED  --&gt; QUEUED      a repeating timer expires; it returns to the inbox after its run
 * either --&gt; FINISHED    the owner thread expires or abandons it
 * either --&gt; CANCELLED   any thread cancels it; if ARMED, the inbox gets a cancel for it
 * </pre>
 *
 * <p>So the owner thread collects a cancelled entry from the inbox exactly once.
 */
final class TimerEntry extends WheelEntry implements TimerHandle {
  private static final int QUEUED = 0;
  private static final int ARMED = 1;
  private static final int FINISHED = 2;
  private static final int CANCELLED = 3;
  private static final AtomicIntegerFieldUpdater<TimerEntry> STATE =
      AtomicIntegerFieldUpdater.newUpdater(TimerEntry.class, "state");

  private final TimerLoop loop;
  private volatile int state;

  /** Cleared by the thread that ends the timer. */
  @Nullable Runnable action;

  /** The inbox's link. */
  @Nullable TimerEntry next;

  TimerEntry(TimerLoop loop, Runnable action) {
    this.loop = loop;
    this.action = action;
  }

  @Override
  public boolean cancel() {
    int previous = end(CANCELLED);
    if (previous >= FINISHED) {
      return false;
    }
    action = null;
    loop.cancelled(this, previous == ARMED);
    return true;
  }

  @Override
  public boolean isPending() {
    return state < FINISHED;
  }

  /** Returns false if it was cancelled first. */
  boolean arm() {
    return state == QUEUED && STATE.compareAndSet(this, QUEUED, ARMED);
  }

  /** Returns false if it was cancelled first. */
  boolean disarm() {
    return STATE.compareAndSet(this, ARMED, QUEUED);
  }

  /** Returns the action, or null if it was cancelled first. */
  @Nullable Runnable finish() {
    if (end(FINISHED) >= FINISHED) {
      return null;
    }
    Runnable taken = requireNonNull(action);
    action = null;
    return taken;
  }

  /** Returns the state that it found, which it leaves alone if the timer had ended. */
  private int end(int ending) {
    int found = state;
    while (found < FINISHED && !STATE.compareAndSet(this, found, ending)) {
      found = state;
    }
    return found;
  }
}
