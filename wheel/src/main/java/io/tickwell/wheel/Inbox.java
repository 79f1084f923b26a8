package io.tickwell.wheel;

import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Lock-free queues from any thread to the owner thread, which takes all that one holds in a single
 * step. {@link Quota} bounds them.
 */
final class Inbox {
  /** Old entries lie all over the heap, so a list linked through them would be slow to follow. */
  record Cancel(TimerEntry entry, @Nullable Cancel older) {}

  private final AtomicReference<@Nullable Cancel> newestCancel = new AtomicReference<>();
  private final AtomicReference<@Nullable TimerEntry> newest = new AtomicReference<>();

  void add(TimerEntry entry) {
    TimerEntry previous;
    do {
      previous = newest.get();
      entry.next = previous;
    } while (!newest.compareAndSet(previous, entry));
  }

  /** Returns the oldest entry, with the others linked behind it in the order they were added. */
  @Nullable TimerEntry takeAll() {
    TimerEntry oldest = null;
    TimerEntry entry = newest.getAndSet(null);
    while (entry != null) {
      TimerEntry older = entry.next;
      entry.next = oldest;
      oldest = entry;
      entry = older;
    }
    return oldest;
  }

  void addCancel(TimerEntry entry) {
    Cancel older;
    do {
      older = newestCancel.get();
    } while (!newestCancel.compareAndSet(older, new Cancel(entry, older)));
  }

  /** Returns the newest cancel, with the others linked behind it. */
  @Nullable Cancel takeCancels() {
    return newestCancel.getAndSet(null);
  }

  boolean isEmpty() {
    return newest.get() == null && newestCancel.get() == null;
  }
}
