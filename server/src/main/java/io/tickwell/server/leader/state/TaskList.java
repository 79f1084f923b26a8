package io.tickwell.server.leader.state;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.collect.AbstractSequentialIterator;
import io.tickwell.replica.rows.IndexSlot;
import java.util.AbstractCollection;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/**
 * Tasks in the order that they were added. The links are in the tasks, so a task is in one list at
 * most, and joining or leaving it needs no hashing and makes no object.
 */
final class TaskList extends AbstractCollection<LiveTask> {
  private @Nullable LiveTask first;
  private @Nullable LiveTask last;
  private int size;
  private boolean inOrder = true;

  @Nullable LiveTask first() {
    return first;
  }

  /** The earliest fire time among the tasks, or {@link IndexSlot#NEVER}. */
  long oldest() {
    return stream()
        .limit(inOrder ? 1 : size)
        .mapToLong(LiveTask::fireTime)
        .min()
        .orElse(IndexSlot.NEVER);
  }

  @Override
  public int size() {
    return size;
  }

  @Override
  public boolean add(LiveTask task) {
    checkState(task.list == null, "the task is in a list already");
    task.list = this;
    task.previous = last;
    inOrder = last == null || (inOrder && last.fireTime() <= task.fireTime());
    if (last == null) {
      first = task;
    } else {
      last.next = task;
    }
    last = task;
    size++;
    return true;
  }

  @Override
  @SuppressWarnings("ReferenceEquality")
  public boolean contains(@Nullable Object member) {
    return member instanceof LiveTask task && task.list == this;
  }

  @Override
  public boolean remove(@Nullable Object member) {
    if (!(member instanceof LiveTask task && contains(task))) {
      return false;
    }
    if (task.previous == null) {
      first = task.next;
    } else {
      task.previous.next = task.next;
    }
    if (task.next == null) {
      last = task.previous;
    } else {
      task.next.previous = task.previous;
    }
    task.list = null;
    task.previous = null;
    task.next = null;
    size--;
    return true;
  }

  /** Moves every task to the end of another list. */
  void moveTo(TaskList target) {
    for (LiveTask task = first; task != null; task = first) {
      remove(task);
      target.add(task);
    }
  }

  @Override
  public Iterator<LiveTask> iterator() {
    return new AbstractSequentialIterator<>(first) {
      @Override
      protected @Nullable LiveTask computeNext(LiveTask task) {
        return task.next;
      }
    };
  }
}
