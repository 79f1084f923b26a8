package io.tickwell.wheel;

import org.jspecify.annotations.Nullable;

/**
 * Something that a {@link TimingWheel} can hold. Extend it: the entry records its own place, so the
 * wheel needs neither a node nor a map to find it again.
 */
public class WheelEntry {
  long deadline;
  @Nullable Container container;
  int position;

  /** True from {@code schedule} until the entry is cancelled or handed to the expiry callback. */
  public final boolean isScheduled() {
    return container != null;
  }

  /** The tick that the entry was last scheduled for, also after it has left the wheel. */
  public final long deadline() {
    return deadline;
  }
}
