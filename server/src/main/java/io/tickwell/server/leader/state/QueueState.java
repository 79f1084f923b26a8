package io.tickwell.server.leader.state;

import com.google.common.collect.Comparators;
import io.tickwell.peer.v1.ShardReply;
import io.tickwell.replica.rows.IndexEntry;
import io.tickwell.replica.rows.IndexSlot;
import io.tickwell.stored.v1.QueueRecord;
import io.tickwell.stored.v1.TimeRange;
import io.tickwell.v1.Task;
import io.tickwell.wheel.WheelEntry;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One shard's part of a queue. As a wheel entry, it is an alarm for the pager. */
public final class QueueState extends WheelEntry {
  private final String name;
  private final Doubt doubt;

  final Marks marks;
  final Set<Long> sessions = new LinkedHashSet<>();

  /** Due tasks that wait for a worker, oldest first. */
  final TaskList ready = new TaskList();

  /** Every pending task before this position is in memory, or in {@link #ahead}. */
  IndexEntry cursor = IndexEntry.startOf(IndexSlot.pending(0));

  /** Index entries that are read but whose tasks are not loaded. */
  final Deque<IndexEntry> ahead = new ArrayDeque<>(0);

  /** The permit as last decided. */
  TimeRange permit;

  /** The part of it that every outcome of the entries in flight would keep. */
  TimeRange safePermit;

  int permitsInFlight;
  boolean stored;
  long pending;
  long dead;
  int held;
  int firing;
  int firingPending;

  long hotBytes;
  long dueBytes;
  int largestRecentTask = 64 * 1024;
  long latestHotTime;
  long pulledUntilAge;
  boolean wanted;

  QueueState(QueueRecord record, long lastGeneration) {
    name = record.getName();
    pending = record.getPending();
    dead = record.getDead();
    permit = record.getPermit();
    safePermit = permit;
    marks = new Marks(record.getMarksList());
    doubt = new Doubt(permit, lastGeneration);
  }

  public String name() {
    return name;
  }

  public Doubt doubt() {
    return doubt;
  }

  public boolean exists() {
    return stored;
  }

  public int readyCount() {
    return ready.size();
  }

  public @Nullable LiveTask firstReady() {
    return ready.first();
  }

  public boolean hasDue() {
    return dueBytes > 0;
  }

  /** Whether a due task may go to a session with no log write. */
  public boolean permits(LiveTask task) {
    return Ranges.contains(safePermit, task.fireTime());
  }

  public ShardReply.QueueCounts counts(long now) {
    long oldest =
        Stream.of(ready, doubt.parked)
            .flatMap(due -> due.stream().limit(1))
            .mapToLong(LiveTask::fireTime)
            .reduce(now, Math::min);
    return ShardReply.QueueCounts.newBuilder()
        .setScheduled(pending - firingPending)
        .setFiring(firing)
        .setDead(dead)
        .setOldestOverdueMillis(now - oldest)
        .build();
  }

  /** Called with -1 before a change to a task or its hold, and with 1 after. */
  void count(LiveTask task, int sign) {
    pending += task.isPending() ? sign : 0;
    dead += task.storedState() == Task.State.DEAD ? sign : 0;
    if (task.shownState() == Task.State.FIRING) {
      firing += sign;
      firingPending += task.isPending() ? sign : 0;
    }
  }

  /** No pending task that is missing from memory fires before this time. */
  long unloadedFrom() {
    return IndexSlot.time(ahead.isEmpty() ? cursor.slot() : ahead.getFirst().slot());
  }

  /** Has the pager come back to a task that is leaving memory. */
  void rewindTo(IndexEntry position) {
    if (position.compareTo(cursor) < 0) {
      cursor = ahead.isEmpty() ? position : Comparators.min(position, ahead.getFirst());
      ahead.clear();
    }
  }

  QueueRecord toRecord() {
    return QueueRecord.newBuilder()
        .setName(name)
        .setPending(pending)
        .setDead(dead)
        .setPermit(permit)
        .addAllMarks(marks.stored())
        .build();
  }
}
