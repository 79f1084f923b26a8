package io.tickwell.wheel;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;

/** A binary heap by deadline, for entries whose tick the wheel has already passed. */
final class OverdueHeap extends Container {
  OverdueHeap(TimingWheel<?> wheel) {
    super(wheel, FIRST_CAPACITY);
  }

  void add(WheelEntry entry) {
    if (size == entries.length) {
      entries = Arrays.copyOf(entries, fittingCapacity());
    }
    put(rise(size++, entry.deadline), entry);
  }

  /** There must be one. */
  WheelEntry first() {
    return get(0);
  }

  @Override
  void remove(WheelEntry entry) {
    WheelEntry last = get(--size);
    entries[size] = null;
    if (entry.position < size) {
      put(sink(rise(entry.position, last.deadline), last.deadline), last);
    }
    if (entries.length > KEPT_CAPACITY && isSparse()) {
      entries = Arrays.copyOf(entries, fittingCapacity());
    }
  }

  /** Leaves room to double, so that adding and removing at a boundary does not resize each time. */
  private int fittingCapacity() {
    return Math.max(FIRST_CAPACITY, 2 * size);
  }

  private WheelEntry get(int position) {
    return requireNonNull(entries[position]);
  }

  /** Moves a vacant position up past later deadlines, and returns where it ends. */
  private int rise(int vacant, long deadline) {
    while (vacant > 0) {
      int parent = (vacant - 1) / 2;
      if (get(parent).deadline <= deadline) {
        break;
      }
      put(vacant, get(parent));
      vacant = parent;
    }
    return vacant;
  }

  /** Moves a vacant position down past earlier deadlines, and returns where it ends. */
  private int sink(int vacant, long deadline) {
    while (vacant < size / 2) {
      int child = 2 * vacant + 1;
      if (child + 1 < size && get(child + 1).deadline < get(child).deadline) {
        child++;
      }
      if (get(child).deadline >= deadline) {
        break;
      }
      put(vacant, get(child));
      vacant = child;
    }
    return vacant;
  }
}
