package io.tickwell.server.leader.state;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import io.tickwell.protocol.TaskKey;
import io.tickwell.replica.rows.IndexEntry;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Visits the tasks of a stretch of one lane of the index, a slice at a time. */
public record IndexWalk(ShardState state, QueueState queue, long endSlot) {
  /**
   * An entry may be out of date, so the action must judge each task by its record.
   *
   * @return where to go on, or null at the end
   */
  public @Nullable IndexEntry step(IndexEntry from, Consumer<LiveTask> action) {
    List<IndexEntry> entries = state.rows().index(queue.name(), from, endSlot, Tasks.SLICE + 1);
    List<TaskKey> keys = Lists.transform(entries, entry -> requireNonNull(entry.task()));
    int next = state.tasks().visit(keys, 0, (index, task) -> action.accept(task));
    return next < entries.size() ? entries.get(next) : null;
  }
}
