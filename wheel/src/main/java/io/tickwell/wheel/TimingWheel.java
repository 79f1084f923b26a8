package io.tickwell.wheel;

import static java.util.Objects.requireNonNull;

import java.util.BitSet;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A hierarchical timing wheel. One thread owns it and passes the time in, as ticks of any unit from
 * 0 to {@link Long#MAX_VALUE}.
 *
 * <h2>Example</h2>
 *
 * <p>Read a tick as digits in base 256. Each digit has a level of 256 slots. An entry waits at the
 * highest digit in which its deadline differs from the wheel's cursor, in the slot that this digit
 * of the deadline names. With the cursor at 100, whose digits are (0, 0, 100):
 *
 * <pre>
 * deadline  digits         waits in           which is reached at
 *      110  (0,  0, 110)   level 0, slot 110     110
 *      800  (0,  3,  32)   level 1, slot   3     768
 *    70000  (1, 17, 112)   level 2, slot   1   65536
 * </pre>
 *
 * <p>{@code advance(799, ...)} jumps to 110 and expires the first entry. It then jumps to 768 and
 * <em>cascades</em> the second: placed again from there, it lands in level 0, slot 32, to expire at
 * 800. The third will cascade at 65536 and at 69888. A bitmap of the occupied slots gives the next
 * jump, so empty time costs nothing.
 *
 * <h2>Order</h2>
 *
 * <p>No entry expires before its deadline, and the earliest deadline always goes first. Entries of
 * one tick expire in the order they were scheduled, unless that tick had already passed then: those
 * come in no stated order.
 *
 * <h2>Cost</h2>
 *
 * <p>Scheduling and cancelling take amortised constant time, and an entry cascades at most once a
 * level. Deadlines behind the cursor have no slot. They wait in a heap, at logarithmic cost, which
 * keeps them in order and on time even when the clock has stepped back. Memory is allocated only
 * for arrays of entries, never for a tick or a single entry.
 */
public final class TimingWheel<T extends WheelEntry> {
  private static final int DIGIT_BITS = 8;
  private static final int SLOTS = 1 << DIGIT_BITS;
  private static final int LEVELS = 8;

  private final @Nullable Bucket[] buckets = new Bucket[LEVELS * SLOTS];
  private final BitSet occupied = new BitSet(LEVELS * SLOTS);
  private final OverdueHeap overdue = new OverdueHeap(this);

  /** Deadlines in the buckets are at or after it, and those in the heap before it. */
  private long cursor;

  /** The level whose slot at the cursor is part-way through a cascade, or 0 if there is none. */
  private int cascadingLevel;

  private int size;

  public TimingWheel(long startTick) {
    cursor = notNegative("startTick", startTick);
  }

  /** Adds the entry, or moves it. A deadline that has passed expires at the next advance. */
  public void schedule(T entry, long deadline) {
    notNegative("deadline", deadline);
    cancel(entry);
    entry.deadline = deadline;
    if (deadline < cursor) {
      overdue.add(entry);
    } else {
      // Joining an unfinished cascade keeps the entry behind older ones of its tick.
      place(entry, Math.max(levelOf(deadline), cascadingLevel));
    }
    size++;
  }

  /** Removes the entry, and returns whether it was scheduled. */
  public boolean cancel(T entry) {
    Container container = entry.container;
    if (container == null) {
      return false;
    }
    if (container.wheel != this) {
      throw new IllegalArgumentException("the entry is scheduled in another wheel");
    }
    container.remove(entry);
    if (container.isEmpty() && container instanceof Segment segment) {
      vacateIfEmpty(segment.bucket);
    }
    entry.container = null;
    size--;
    return true;
  }

  /**
   * Expires entries whose deadline is at or before {@code now}, which may be lower than last time.
   *
   * <p>An entry has left the wheel when the callback gets it, and the callback may schedule and
   * cancel. If it throws, the exception ends this call and the next one carries on.
   *
   * @param budget the most units of work to do; a unit expires or cascades one entry
   * @return the units done; if that is less than the budget, nothing due is left
   */
  public int advance(long now, int budget, Consumer<? super T> expired) {
    notNegative("now", now);
    notNegative("budget", budget);
    int done = 0;
    for (long tick = nextWork(); size > 0 && tick <= now; tick = nextWork()) {
      if (done == budget) {
        return done;
      }
      cursor = Math.max(cursor, tick);
      done += step(budget - done, expired);
    }
    // An empty wheel can follow a clock that stepped back, which spares later entries the heap.
    cursor = size == 0 ? now : Math.max(cursor, now);
    return done;
  }

  /**
   * The first tick at which {@link #advance} has work, or {@link Long#MAX_VALUE} if the wheel is
   * empty. The work may be a cascade, so this can be before the earliest deadline.
   */
  public long nextWork() {
    if (!overdue.isEmpty()) {
      return overdue.first().deadline;
    }
    return size == 0 ? Long.MAX_VALUE : startOf(nextBucket());
  }

  public int size() {
    return size;
  }

  /** Does from one unit of work up to the budget, all at the cursor or behind it. */
  private int step(int budget, Consumer<? super T> expired) {
    if (!overdue.isEmpty()) {
      T entry = typed(overdue.first());
      cancel(entry);
      expired.accept(entry);
      return 1;
    }
    Bucket bucket = nextBucket();
    return bucket.level > 0 ? cascade(bucket, budget) : expire(bucket, budget, expired);
  }

  private int cascade(Bucket bucket, int budget) {
    cascadingLevel = bucket.level;
    int done = 0;
    for (; done < budget && !bucket.isEmpty(); done++) {
      WheelEntry entry = bucket.oldest.takeFirst();
      place(entry, levelOf(entry.deadline));
    }
    vacateIfEmpty(bucket);
    return done;
  }

  private int expire(Bucket bucket, int budget, Consumer<? super T> expired) {
    long tick = cursor;
    int done = 0;
    do {
      WheelEntry entry = bucket.oldest.takeFirst();
      vacateIfEmpty(bucket);
      entry.container = null;
      size--;
      expired.accept(typed(entry));
      // The callback may have scheduled something earlier, or advanced the wheel.
    } while (++done < budget && !bucket.isEmpty() && overdue.isEmpty() && cursor == tick);
    return done;
  }

  @SuppressWarnings("unchecked") // Only schedule adds entries, and it takes a T.
  private T typed(WheelEntry entry) {
    return (T) entry;
  }

  /** A cascade ends before anything under it expires, as it may still hold an earlier deadline. */
  private Bucket nextBucket() {
    return requireNonNull(buckets[occupied.nextSetBit(cascadingLevel * SLOTS)]);
  }

  private long startOf(Bucket bucket) {
    int shift = bucket.level * DIGIT_BITS;
    return (((cursor >>> shift) & -SLOTS) | bucket.slot) << shift;
  }

  private int levelOf(long deadline) {
    int highestDifferingBit = Long.SIZE - 1 - Long.numberOfLeadingZeros((deadline ^ cursor) | 1);
    return highestDifferingBit / DIGIT_BITS;
  }

  private void place(WheelEntry entry, int level) {
    int slot = (int) (entry.deadline >>> (level * DIGIT_BITS)) & (SLOTS - 1);
    Bucket bucket = buckets[level * SLOTS + slot];
    if (bucket == null) {
      bucket = new Bucket(this, level, slot);
      buckets[level * SLOTS + slot] = bucket;
    }
    if (bucket.isEmpty()) {
      occupied.set(level * SLOTS + slot);
    }
    bucket.add(entry);
  }

  private void vacateIfEmpty(Bucket bucket) {
    if (bucket.isEmpty()) {
      if (bucket.level == cascadingLevel && startOf(bucket) == cursor) {
        cascadingLevel = 0;
      }
      occupied.clear(bucket.level * SLOTS + bucket.slot);
    }
  }

  private static long notNegative(String name, long value) {
    if (value < 0) {
      throw new IllegalArgumentException(name + " must not be negative, but is " + value);
    }
    return value;
  }
}
