package io.tickwell.server.leader.state;

import com.google.common.collect.Comparators;
import io.tickwell.peer.v1.Round;
import io.tickwell.peer.v1.ShardReply;
import io.tickwell.replica.rows.IndexEntry;
import io.tickwell.replica.rows.IndexLane;
import io.tickwell.replica.rows.IndexSlot;
import io.tickwell.stored.v1.QueueConfig;
import io.tickwell.stored.v1.QueueRecord;
import io.tickwell.stored.v1.TimeRange;
import io.tickwell.v1.QueueSettings;
import io.tickwell.v1.Task;
import io.tickwell.wheel.WheelEntry;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One shard's part of a queue. As a wheel entry, it is an alarm for the pager. */
public final class QueueState extends WheelEntry {
  private final String name;
  private final Doubt doubt;

  final Marks marks;
  final Purged purged;
  private final Share inFlightShare;
  private final Share pendingShare;
  final Set<Long> sessions = new LinkedHashSet<>();

  /** Due tasks that wait for a worker, oldest first. */
  final TaskList ready = new TaskList();

  /** Tasks that pulls and webhooks hold. */
  final TaskList pulled = new TaskList();

  /** Jobs that wait for a grant, or for the doubt to close. */
  final List<Runnable> waiters = new ArrayList<>(0);

  /** The new tasks that those jobs have for this queue. */
  long waitingAdds;

  QueueConfig config;

  /** No task that is free and committed expires before this position. */
  private IndexEntry expiryCursor = IndexEntry.startOf(IndexLane.EXPIRING.slot(0));

  /** Every pending task before this position is in memory, or in {@link #ahead}. */
  IndexEntry cursor = IndexEntry.startOf(IndexSlot.pending(0));

  /** Index entries that are read but whose tasks are not loaded. */
  final Deque<IndexEntry> ahead = new ArrayDeque<>(0);

  /** How many of those have been read ahead, or -1 while some are being. */
  int warmed;

  /** The permit as last decided. */
  TimeRange permit;

  /** The part of it that every outcome of the entries in flight would keep. */
  TimeRange safePermit;

  int permitsInFlight;
  boolean stored;
  boolean deleted;

  /** The sequence number of the entry that last changed it or one of its tasks. */
  long changedIn;

  /** Changes in progress that need nothing to be handed out. */
  int halts;

  /** The last of the rate limit's turns that has been used, or -1. */
  long usedTurn = -1;

  /** Whether the rate limit let nothing go when it was last asked. */
  boolean outOfTurns;

  private long leaptTo;
  private long expiring;
  long pending;
  long dead;
  int held;
  int firing;
  int firingPending;

  long hotBytes;
  long dueBytes;
  int largestRecentTask = 64 * 1024;
  int largestRecentRow = 1;
  long latestHotTime;
  long pulledUntilAge;
  boolean wanted;

  QueueState(QueueRecord record, QueueConfig config, long lastGeneration) {
    this.config = config;
    deleted = record.getDeleted();
    expiring = record.getExpiring();
    leaptTo = record.getLeaptTo();
    purged = new Purged(record);
    inFlightShare = new Share(record.getInFlightShare());
    pendingShare = new Share(record.getPendingShare());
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
    return stored && !deleted;
  }

  public QueueConfig config() {
    return config;
  }

  public QueueSettings settings() {
    return config.getSettings();
  }

  public Purged purged() {
    return purged;
  }

  public Share share(Round.Limit limit) {
    return limit == Round.Limit.PENDING ? pendingShare : inFlightShare;
  }

  /** Zero if there is no such limit. */
  public long sizeOf(Round.Limit limit) {
    return limit == Round.Limit.PENDING ? settings().getMaxPending() : settings().getMaxInFlight();
  }

  public long used(Round.Limit limit) {
    return limit == Round.Limit.PENDING ? pending : held;
  }

  /** How much more of a limit this shard could use now. */
  public long waiting(Round.Limit limit) {
    if (limit == Round.Limit.PENDING) {
      return waitingAdds;
    }
    return isStopped() || outOfTurns ? 0 : ready.size();
  }

  /** How much more of a limit this shard may use now. */
  public long spare(Round.Limit limit) {
    return sizeOf(limit) == 0
        ? Long.MAX_VALUE
        : Math.max(0, share(limit).allowance() - used(limit));
  }

  public boolean hasWaiters() {
    return !waiters.isEmpty();
  }

  /** Whether every firing that is out, or may be, has its hold in the log. */
  public boolean isAccountedFor() {
    return Ranges.isEmpty(permit) && !doubt.isOpen();
  }

  /** Where to look for tasks that have expired by now, or null if there can be none. */
  public @Nullable IndexEntry expiriesFrom(long now) {
    return expiring > 0 && IndexSlot.time(expiryCursor.slot()) <= now && !doubt.isOpen()
        ? expiryCursor
        : null;
  }

  public void expiredTo(IndexEntry next) {
    expiryCursor = next;
  }

  /** As {@code QueueRecord.leapt_to}. */
  public long leaptTo() {
    return leaptTo;
  }

  public void setLeaptTo(long time) {
    leaptTo = time;
  }

  public int readyCount() {
    return ready.size();
  }

  public @Nullable LiveTask firstReady() {
    return ready.first();
  }

  /** The earliest fire time of the due tasks in memory, or {@link IndexSlot#NEVER}. */
  public long oldestDue() {
    return Math.min(ready.oldest(), doubt.parked.oldest());
  }

  /** Whether a due task that is older than those may be missing from memory. */
  public boolean mayHaveOlder() {
    return unloadedFrom() < oldestDue();
  }

  /** Whether a due task may go to a session with no log write. */
  public boolean permits(LiveTask task) {
    return Ranges.contains(safePermit, task.fireTime());
  }

  public ShardReply.QueueCounts counts(long now) {

    return ShardReply.QueueCounts.newBuilder()
        .setScheduled(pending - firingPending)
        .setFiring(firing)
        .setDead(dead)
        .setOldestOverdueMillis(Math.max(0, now - oldestDue()))
        .setQueue(name)
        .setSettings(Configs.shown(config))
        .setSettingsVersion(config.getVersion())
        .build();
  }

  /** Called with -1 before a change to a task or its hold, and with 1 after. */
  void count(LiveTask task, int sign) {
    pending += task.isPending() ? sign : 0;
    expiring += task.expiry() != IndexSlot.NEVER ? sign : 0;
    dead += task.storedState() == Task.State.DEAD ? sign : 0;
    if (task.shownState() == Task.State.FIRING) {
      firing += sign;
      firingPending += task.isPending() ? sign : 0;
    }
  }

  boolean isStopped() {
    return halts > 0 || settings().getPaused();
  }

  void watchExpiry(LiveTask task) {
    long slot = IndexLane.EXPIRING.slot(task.expiry());
    if (slot <= expiryCursor.slot()) {
      expiryCursor = IndexEntry.startOf(slot);
    }
  }

  /** Notes that no task is pending or dead, which spares the pager the rows of a purged backlog. */
  void emptied(long now) {
    pending = 0;
    dead = 0;
    expiring = 0;
    ahead.clear();
    cursor = IndexEntry.startOf(IndexSlot.pending(now));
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
    QueueRecord.Builder record = purged.store(QueueRecord.newBuilder());
    if (inFlightShare.round() != 0 || pendingShare.round() != 0) {
      record.setInFlightShare(inFlightShare.toRecord()).setPendingShare(pendingShare.toRecord());
    }
    return record
        .setName(name)
        .setDeleted(deleted)
        .setExpiring(expiring)
        .setLeaptTo(leaptTo)
        .setPending(pending)
        .setDead(dead)
        .setPermit(permit)
        .addAllMarks(marks.stored())
        .build();
  }
}
