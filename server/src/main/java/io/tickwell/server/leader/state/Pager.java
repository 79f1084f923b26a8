package io.tickwell.server.leader.state;

import static java.util.Objects.requireNonNull;

import com.google.common.primitives.Ints;
import io.tickwell.protocol.TaskKey;
import io.tickwell.replica.rows.IndexEntry;
import io.tickwell.replica.rows.IndexSlot;
import io.tickwell.replica.rows.RowReader;
import io.tickwell.replica.rows.Table;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Brings each queue's next tasks from the index into memory, within the queue's share of it. */
public final class Pager {
  private static final long LEAD_MILLIS = 4000;
  private static final long HORIZON_MILLIS = LEAD_MILLIS + 1000;

  /** Due tasks load beyond the share up to this, so that a queue with no share still moves. */
  private static final int DUE_BYTES = 64 * 1024;

  /** With this much due and waiting, more would only give the garbage collector work. */
  private static final int ENOUGH_DUE_BYTES = 1 << 20;

  private static final int SLICE_BYTES = 512 * 1024;
  private static final int MOST_INDEX_ENTRIES = 2048;

  private static final int WARMED_AT_ONCE = 256;

  private final RowReader rows;
  private final ReadAhead readAhead;
  private final Tasks tasks;
  private final Queues queues;
  private final Schedule schedule;
  private final ShardTime time;

  Pager(
      RowReader rows,
      ReadAhead readAhead,
      Tasks tasks,
      Queues queues,
      Schedule schedule,
      ShardTime time) {
    this.rows = rows;
    this.readAhead = readAhead;
    this.tasks = tasks;
    this.queues = queues;
    this.schedule = schedule;
    this.time = time;
  }

  /** Takes a step if the queue has workers, and returns whether there was one to take. */
  public boolean readAhead(QueueState queue) {
    return queue.wanted && step(queue, readAhead.isNeeded());
  }

  /** Takes a step if a due task may be missing from memory, and returns whether it did. */
  public boolean catchUp(QueueState queue) {
    return queue.unloadedFrom() <= time.millis() && step(queue, false);
  }

  /**
   * Empties the queues that hold far more than their share, which shrinks as others get workers.
   */
  public void evict() {
    Set<QueueState> over = new HashSet<>();
    for (QueueState queue : queues.all()) {
      if (queue.hotBytes > (queue.wanted ? 2 * (queues.shareOf(queue) + SLICE_BYTES) : 0)) {
        List.copyOf(queue.ready).forEach(this::evict);
        if (queue.hotBytes > 0) {
          over.add(queue);
        }
      }
    }
    if (!over.isEmpty()) {
      tasks.all().stream()
          .filter(task -> task.chargedBytes > 0 && over.contains(task.queue()))
          .toList()
          .forEach(this::evict);
    }
  }

  private void evict(LiveTask task) {
    schedule.remove(task);
    task.queue().rewindTo(task.position());
    tasks.putDown(task);
  }

  private boolean step(QueueState queue, boolean warmFirst) {
    long next = queue.unloadedFrom();
    // Tasks in doubt do not count as waiting, since the ones behind them must fire on time.
    boolean enough = queue.dueBytes >= ENOUGH_DUE_BYTES && !queue.doubt().isOpen();
    if (enough || next > time.millis() + LEAD_MILLIS) {
      return false;
    }
    if (queue.hotBytes >= queues.shareOf(queue)) {
      if (next > time.millis()) {
        schedule.wakeAt(queue, next);
        return false;
      }
      if (queue.dueBytes >= DUE_BYTES) {
        return false;
      }
    }
    if (queue.ahead.isEmpty()) {
      readIndex(queue);
    } else if (warmFirst && queue.warmed <= 0) {
      warm(queue);
      return false;
    } else {
      loadSlice(queue);
    }
    return true;
  }

  private void readIndex(QueueState queue) {
    long end = IndexSlot.pending(time.millis() + HORIZON_MILLIS);
    int limit =
        Ints.constrainToRange(
            (int) (queues.shareOf(queue) / 1024), Tasks.SLICE, MOST_INDEX_ENTRIES);
    if (queue.pending > 0) {
      queue.ahead.addAll(rows.index(queue.name(), queue.cursor, end, limit));
    }
    queue.cursor = queue.ahead.size() < limit ? IndexEntry.startOf(end) : queue.ahead.removeLast();
  }

  private void warm(QueueState queue) {
    if (queue.warmed == 0) {
      queue.warmed = -1;
      int count =
          Ints.constrainToRange(4 * SLICE_BYTES / queue.largestRecentTask, 1, WARMED_AT_ONCE);
      List<byte[]> keys =
          queue.ahead.stream()
              .limit(count)
              .map(entry -> Table.TASKS.key(requireNonNull(entry.task())))
              .toList();
      readAhead.read(
          keys,
          () -> {
            queue.warmed = keys.size();
            queues.tendAgain(queue);
          });
    }
  }

  private void loadSlice(QueueState queue) {
    int limit = Ints.constrainToRange(SLICE_BYTES / queue.largestRecentTask, 1, Tasks.SLICE);
    List<TaskKey> keys = new ArrayList<>(limit);
    List<IndexEntry> entries = new ArrayList<>(limit);
    limit = queue.warmed > 0 ? Math.min(limit, queue.warmed) : limit;
    while (keys.size() < limit && !queue.ahead.isEmpty()) {
      IndexEntry entry = queue.ahead.remove();
      queue.warmed -= queue.warmed > 0 ? 1 : 0;
      TaskKey key = requireNonNull(entry.task());
      // A live task is placed when its change commits or its hold ends.
      if (!tasks.isLive(key)) {
        keys.add(key);
        entries.add(entry);
      }
    }
    List<LiveTask> slice = tasks.fetch(keys);
    int largest = queue.largestRecentTask / 2 + 1;
    for (int i = 0; i < slice.size(); i++) {
      LiveTask task = slice.get(i);
      // The index keeps an entry until the layer that moved its task is written out.
      if (task.isPending() && task.slot == entries.get(i).slot()) {
        schedule.admit(task);
        largest = Math.max(largest, task.chargedBytes);
      }
    }
    slice.forEach(tasks::putDown);
    queue.largestRecentTask = largest;
  }
}
