package io.tickwell.replica.rows;

import io.tickwell.protocol.TaskKey;
import org.jspecify.annotations.Nullable;

/** A position in one queue's index. With no task, it is the start of the slot. */
public record IndexEntry(long slot, @Nullable TaskKey task) implements Comparable<IndexEntry> {
  public static IndexEntry startOf(long slot) {
    return new IndexEntry(slot, null);
  }

  @Override
  public int compareTo(IndexEntry other) {
    if (slot != other.slot) {
      return Long.compare(slot, other.slot);
    }
    if (task == null || other.task == null) {
      return Boolean.compare(task != null, other.task != null);
    }
    return task.compareTo(other.task);
  }
}
