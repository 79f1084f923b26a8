package io.tickwell.wheel;

import org.jspecify.annotations.Nullable;

/** An array of entries, each of which knows its position in it. */
abstract class Container {
  static final int FIRST_CAPACITY = 8;

  /** The longest array that is kept for reuse, and the longest of a segment. */
  static final int KEPT_CAPACITY = 1024;

  final TimingWheel<?> wheel;
  @Nullable WheelEntry[] entries;
  int size;

  Container(TimingWheel<?> wheel, int capacity) {
    this.wheel = wheel;
    entries = new WheelEntry[capacity];
  }

  abstract void remove(WheelEntry entry);

  final boolean isEmpty() {
    return size == 0;
  }

  final boolean isSparse() {
    return size < entries.length / 8;
  }

  final void put(int position, WheelEntry entry) {
    entries[position] = entry;
    entry.container = this;
    entry.position = position;
  }
}
