package io.tickwell.wheel;

import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * A lock-free queue from any thread to the owner thread. It links the entries themselves, so it
 * allocates nothing, and the owner takes all of them in one step. {@link Quota} bounds it.
 */
final class Inbox {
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

  boolean isEmpty() {
    return newest.get() == null;
  }
}
