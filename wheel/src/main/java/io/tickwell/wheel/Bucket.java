package io.tickwell.wheel;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The entries of one slot, oldest first. A removal leaves a hole, which keeps the order and touches
 * no other entry. Holes are closed once they fill most of the array.
 */
final class Bucket extends Container {
  final int level;
  final int slot;

  /** Every entry lies in [head, end). */
  private int head;

  private int end;

  Bucket(TimingWheel<?> wheel, int level, int slot) {
    super(wheel);
    this.level = level;
    this.slot = slot;
  }

  @Override
  void add(WheelEntry entry) {
    if (end == entries.length) {
      if (size > entries.length / 2) {
        entries = Arrays.copyOf(entries, 2 * entries.length);
      } else {
        packInto(entries);
      }
    }
    put(end++, entry);
    size++;
  }

  @Override
  WheelEntry first() {
    while (entries[head] == null) {
      head++;
    }
    return get(head);
  }

  @Override
  void remove(WheelEntry entry) {
    entries[entry.position] = null;
    size--;
    if (isEmpty()) {
      head = 0;
      end = 0;
    }
    // While the wheel drains a bucket, the array is about to be empty: packing would be wasted.
    boolean draining = !isEmpty() && entry.position == head;
    if (isOversized() && !draining) {
      packInto(new WheelEntry[fittingCapacity()]);
    }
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
