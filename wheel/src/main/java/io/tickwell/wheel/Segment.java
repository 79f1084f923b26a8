package io.tickwell.wheel;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Part of a bucket, oldest first. A removal leaves a hole, which keeps the order and touches no
 * other entry. Holes are closed once they fill most of the array.
 */
final class Segment extends Container {
  private static final int READ_AHEAD = 64;

  final Bucket bucket;
  @Nullable Segment older;
  @Nullable Segment newer;

  /** Every entry lies in [head, end). */
  private int head;

  private int end;

  /** Stored only so that the compiler keeps the reads of {@link #readAhead}. */
  long readAheadSum;

  Segment(TimingWheel<?> wheel, Bucket bucket, int capacity) {
    super(wheel, capacity);
    this.bucket = bucket;
  }

  /** Returns false if the segment is as long as it may be, and mostly full. */
  boolean makeRoom() {
    if (end < entries.length) {
      return true;
    }
    if (size <= entries.length / 2) {
      packInto(entries);
    } else if (entries.length < KEPT_CAPACITY) {
      entries = Arrays.copyOf(entries, 2 * entries.length);
    }
    return end < entries.length;
  }

  /** There must be room. */
  void add(WheelEntry entry) {
    put(end++, entry);
    size++;
  }

  /** Removes the oldest entry. There must be one. */
  WheelEntry takeFirst() {
    WheelEntry first;
    do {
      if (head % READ_AHEAD == 0) {
        readAhead();
      }
      first = entries[head++];
    } while (first == null);
    vacate(head - 1);
    return first;
  }

  @Override
  void remove(WheelEntry entry) {
    vacate(entry.position);
    // The newest segment is about to be filled again.
    if (newer != null && !isEmpty() && isSparse()) {
      packInto(new WheelEntry[size]);
    }
  }

  private void vacate(int position) {
    entries[position] = null;
    if (--size == 0) {
      head = 0;
      end = 0;
      bucket.release(this);
    }
  }

  /** Entries lie all over the heap. In a loop this tight, their cache misses overlap. */
  private void readAhead() {
    long sum = 0;
    for (int position = head, limit = Math.min(end, head + READ_AHEAD);
        position < limit;
        position++) {
      WheelEntry entry = entries[position];
      if (entry != null) {
        sum += entry.deadline;
      }
    }
    readAheadSum = sum;
  }

  private void packInto(@Nullable WheelEntry[] target) {
    @Nullable WheelEntry[] source = entries;
    entries = target;
    int packed = 0;
    for (int position = head; position < end; position++) {
      WheelEntry entry = source[position];
      if (entry != null) {
        source[position] = null;
        put(packed++, entry);
      }
    }
    head = 0;
    end = packed;
  }
}
