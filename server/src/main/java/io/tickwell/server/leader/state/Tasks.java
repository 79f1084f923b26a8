package io.tickwell.server.leader.state;

import com.google.common.primitives.Ints;
import com.google.protobuf.Empty;
import io.tickwell.protocol.TaskKey;
import io.tickwell.replica.rows.Formats;
import io.tickwell.replica.rows.IndexSlot;
import io.tickwell.replica.rows.RowReader;
import io.tickwell.replica.rows.Table;
import io.tickwell.stored.v1.QueueRecord;
import io.tickwell.stored.v1.TaskRecord;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Reads and writes tasks. A changed task is out of the {@link Schedule} until its entry commits, so
 * nothing fires on the strength of a decision that may yet be lost.
 */
public final class Tasks {
  /** Gets a task with its record loaded, and its place in the list of keys. */
  public interface Visitor {
    void visit(int index, LiveTask task);
  }

  /** Tasks read in one step. It bounds the wait of a due task, and the payloads in memory. */
  public static final int SLICE = 64;

  /** Fewer are read where that many of the queue's recent rows would pass this. */
  private static final int SLICE_BYTES = 512 * 1024;

  /** A held task seldom needs its payload again. */
  private static final int HELD_RECORD_BYTES = 512;

  private final Map<TaskKey, LiveTask> live = new HashMap<>();
  private final RowReader rows;
  private final Journal journal;
  private final Queues queues;
  private final Schedule schedule;
  private final ShardTime time;

  private List<LiveTask> changed = new ArrayList<>();
  private long changedSequence;

  Tasks(RowReader rows, Journal journal, Queues queues, Schedule schedule, ShardTime time) {
    this.rows = rows;
    this.journal = journal;
    this.queues = queues;
    this.schedule = schedule;
    this.time = time;
  }

  /**
   * Visits the next few keys from an index on, stopping early if the journal fills.
   *
   * @return the index of the first key not visited
   */
  public int visit(List<TaskKey> keys, int from, Visitor visitor) {
    if (from == keys.size()) {
      return from;
    }
    QueueState queue = queues.of(keys.get(from));
    int most = Ints.constrainToRange(SLICE_BYTES / queue.largestRecentRow, 1, SLICE);
    queue.largestRecentRow -= queue.largestRecentRow / 4;
    List<LiveTask> slice = fetch(keys.subList(from, Math.min(keys.size(), from + most)));
    int visited = 0;
    for (; visited < slice.size() && journal.hasRoom(); visited++) {
      visitor.visit(from + visited, slice.get(visited));
    }
    slice.forEach(this::putDown);
    return from + visited;
  }

  /** The task's record, or null if its id is unknown. */
  public @Nullable TaskRecord read(TaskKey key) {
    LiveTask task = fetch(List.of(key)).get(0);
    TaskRecord record = task.record();
    putDown(task);
    return record;
  }

  /** Gives a task a new record. If it may be out with a worker, {@link Holds#pin} it first. */
  public void write(LiveTask task, TaskRecord record) {
    replace(task, record);
  }

  /** Deletes the row of a task that was purged. */
  public void sweep(LiveTask task) {
    TaskRecord row = task.row();
    if (row != null && task.record() == null && row.getKeepUntil() == 0) {
      replace(task, null);
    }
  }

  /**
   * Removes a queue's scheduled and dead tasks at a stroke, and leaves their rows for a sweep.
   * Every hold must have been logged.
   *
   * @param forget whether its finished tasks go too
   * @return how many scheduled and dead tasks there were
   */
  public long purge(QueueState queue, boolean forget) {
    long removed = queue.pending + queue.dead;
    queue.purged.advance(journal.lastGeneration(), forget, removed > 0);
    for (LiveTask task : live.values().stream().filter(task -> task.queue() == queue).toList()) {
      if (queue.purged.hides(task.generation(), task.storedState())) {
        schedule.remove(task);
        queue.count(task, -1);
        task.hide();
        putDown(task);
      }
    }
    queue.emptied(time.millis());
    queues.changed(queue);
    // The index shows only what has committed.
    long through = journal.lastGeneration();
    journal.afterCommit(
        Urgency.LAZY,
        () -> {
          queue.purged.committed(through);
          queues.wake(queue);
        });
    return removed;
  }

  /**
   * Marks every task that is in doubt in a queue, because a session that never reported is lost.
   */
  public void markDoubted(QueueState queue) {
    if (!Ranges.isEmpty(queue.doubt().extent.getRange())) {
      queue.marks.add(queue.doubt().extent, mark -> isSpent(queue, mark));
      queues.changed(queue);
    }
  }

  /** The tasks with their records loaded. Each must be {@link #putDown} within the step. */
  List<LiveTask> fetch(List<TaskKey> keys) {
    List<LiveTask> found = new ArrayList<>(keys.size());
    List<LiveTask> unloaded = new ArrayList<>(keys.size());
    List<byte[]> rowKeys = new ArrayList<>(keys.size());
    for (TaskKey key : keys) {
      LiveTask task = live.computeIfAbsent(key, this::newTask);
      found.add(task);
      if (!task.isLoaded()) {
        unloaded.add(task);
        rowKeys.add(Table.TASKS.key(key));
      }
    }
    if (!unloaded.isEmpty()) {
      List<byte @Nullable []> values = rows.get(rowKeys);
      for (int i = 0; i < values.size(); i++) {
        load(unloaded.get(i), values.get(i));
      }
    }
    return found;
  }

  /** Frees whatever a task no longer needs in memory. */
  void putDown(LiveTask task) {
    if (journal.isCommitted(task.changedIn)) {
      if (task.hold != null) {
        task.unloadIfOver(HELD_RECORD_BYTES);
      } else if (task.chargedBytes == 0) {
        live.remove(task.key(), task);
      }
    }
  }

  boolean isLive(TaskKey key) {
    return live.containsKey(key);
  }

  Collection<LiveTask> all() {
    return live.values();
  }

  void beginChange(LiveTask task) {
    schedule.remove(task);
    long sequence = journal.openSequence();
    task.queue().changedIn = sequence;
    if (changedSequence != sequence) {
      List<LiveTask> batch = new ArrayList<>();
      journal.afterCommit(Urgency.LAZY, () -> batch.forEach(this::committed));
      changed = batch;
      changedSequence = sequence;
    }
    if (task.changedIn != sequence) {
      task.changedIn = sequence;
      changed.add(task);
    }
  }

  /** Once a task is committed and free, puts it where it will be found when it is due. */
  void place(LiveTask task) {
    QueueState queue = task.queue();
    if (task.expiry() != IndexSlot.NEVER) {
      queue.watchExpiry(task);
    }
    if (journal.isCommitted(task.changedIn)
        && task.hold == null
        && task.chargedBytes == 0
        && task.isPending()
        && task.position().compareTo(queue.cursor) < 0) {
      if (task.isLoaded() && queue.hotBytes < queues.shareOf(queue)) {
        schedule.admit(task);
      } else {
        queue.rewindTo(task.position());
        queues.tendAgain(queue);
      }
    }
  }

  private void replace(LiveTask task, @Nullable TaskRecord record) {
    beginChange(task);
    TaskRecord old = task.row();
    journal
        .rows()
        .replace(
            Table.TASKS.key(task.key()),
            old == null ? 0 : old.getSerializedSize(),
            record,
            task.slot,
            record == null ? IndexSlot.NONE : Slots.of(record),
            record == null ? 0 : record.getKeepUntil());
    move(Table.RETRIES, task, Slots.retrying(old), Slots.retrying(record));
    move(Table.EXPIRIES, task, Slots.expiring(old), Slots.expiring(record));
    task.queue().count(task, -1);
    task.load(record);
    task.queue().count(task, 1);
    queues.changed(task.queue());
  }

  /** A row has one place in the index, so each further place of a task takes an empty row. */
  private void move(Table table, LiveTask task, long from, long to) {
    if (from != to) {
      boolean gone = to == IndexSlot.ABSENT;
      journal
          .rows()
          .write(
              table.key(task.key()),
              gone ? null : Empty.getDefaultInstance(),
              from,
              gone ? IndexSlot.NONE : to,
              0);
    }
  }

  private void committed(LiveTask task) {
    place(task);
    putDown(task);
  }

  private LiveTask newTask(TaskKey key) {
    return new LiveTask(key, queues.of(key));
  }

  private void load(LiveTask task, byte @Nullable [] row) {
    TaskRecord record = row == null ? null : Formats.parse(TaskRecord.parser(), row);
    if (row != null && row.length > task.queue().largestRecentRow) {
      task.queue().largestRecentRow = row.length;
    }
    task.load(record);
    if (record != null
        && (Formats.hasLapsed(record.getKeepUntil(), time.age())
            || task.queue().purged.hides(record.getGeneration(), record.getState()))) {
      task.hide();
    }
  }

  private boolean isSpent(QueueState queue, QueueRecord.Mark mark) {
    return queue.unloadedFrom() > mark.getRange().getThrough()
        && all().stream().noneMatch(task -> task.queue() == queue && Ranges.covers(mark, task));
  }
}
