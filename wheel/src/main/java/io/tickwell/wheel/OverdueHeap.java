package io.tickwell.wheel;

import java.util.Arrays;

/** A binary heap by deadline, for entries whose tick the wheel has already passed. */
final class OverdueHeap extends Container {
  OverdueHeap(TimingWheel<?> wheel) {
    super(wheel);
  }

  @Override
  void add(WheelEntry entry) {
    if (size == entries.length) {
      entries = Arrays.copyOf(entries, fittingCapacity());
    }
    put(rise(size++, entry.deadline), entry);
  }

  @Override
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
    if (isOversized()) {
      entries = Arrays.copyOf(entries, fittingCapacity());
    }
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
