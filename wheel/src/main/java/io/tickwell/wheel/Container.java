package io.tickwell.wheel;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/** An array of entries, each of which knows its position in it. */
abstract class Container {
  static final int FIRST_CAPACITY = 8;

  /** Arrays up to this length are kept for reuse. Longer ones are given up as they empty. */
  static final int KEPT_CAPACITY = 1024;

  final TimingWheel<?> wheel;
  @Nullable WheelEntry[] entries = new WheelEntry[FIRST_CAPACITY];
  int size;

  Container(TimingWheel<?> wheel) {
    this.wheel = wheel;
  }

  abstract void add(WheelEntry entry);

  /** The entry that should leave next. There must be one. */
  abstract WheelEntry first();

  abstract void remove(WheelEntry entry);

  final boolean isEmpty() {
    return size == 0;
  }

  final boolean isOversized() {
    return entries.length > KEPT_CAPACITY && size < entries.length / 8;
  }

  /** Leaves room to double, so that adding and removing at a boundary does not resize each time. */
  final int fittingCapacity() {
    return Math.max(FIRST_CAPACITY, 2 * size);
  }

  final WheelEntry get(int position) {
    return requireNonNull(entries[position]);
  }

  final void put(int position, WheelEntry entry) {
    entries[position] = entry;
    entry.container = this;
    entry.position = position;
  }
}
