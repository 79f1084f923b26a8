package io.tickwell.server.leader.state;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import io.tickwell.protocol.TaskKey;
import io.tickwell.protocol.Token;
import io.tickwell.replica.rows.IndexEntry;
import io.tickwell.replica.rows.IndexSlot;
import io.tickwell.stored.v1.TaskRecord;
import io.tickwell.v1.Task;
import io.tickwell.wheel.WheelEntry;
import org.jspecify.annotations.Nullable;

/**
 * An id that the leader has in memory, because it is due soon, is held, has a change in flight or
 * is being looked at. What it shows includes decisions that have not committed.
 */
public final class LiveTask extends WheelEntry {
  private final TaskKey key;
  private final QueueState queue;

  /** Null if the id is unknown, or while a held task's large record is left on disk. */
  private @Nullable TaskRecord record;

  /** What its row holds, if that has lapsed or been purged. */
  private @Nullable TaskRecord hidden;

  private boolean loaded;
  private Task.State state = Task.State.STATE_UNSPECIFIED;
  private long generation;
  private long dueTime;
  private long expiry = IndexSlot.NEVER;

  long slot = IndexSlot.ABSENT;
  @Nullable Hold hold;

  /** The sequence number of the entry that last changed it. */
  long changedIn;

  /** The memory charged to its queue while it is in the wheel or due; otherwise zero. */
  int chargedBytes;

  // Its place among the due, the held or the doubted tasks.
  @Nullable TaskList list;
  @Nullable LiveTask previous;
  @Nullable LiveTask next;

  LiveTask(TaskKey key, QueueState queue) {
    this.key = key;
    this.queue = queue;
  }

  public TaskKey key() {
    return key;
  }

  public QueueState queue() {
    return queue;
  }

  public @Nullable Hold hold() {
    return hold;
  }

  /** Null if the id is unknown. */
  public @Nullable TaskRecord record() {
    checkState(loaded, "the record is not loaded");
    return record;
  }

  /** The start of a new record for this generation. A mark on a range becomes the task's own. */
  public TaskRecord.Builder edit() {
    return requireNonNull(record()).toBuilder().setMarked(mayHaveRun());
  }

  /** Zero if the id is unknown. */
  public long generation() {
    return generation;
  }

  /** Whether it is still to fire, or to be acked. */
  public boolean isPending() {
    return state == Task.State.SCHEDULED;
  }

  /** When a pending task's next attempt is due. */
  public long fireTime() {
    return IndexSlot.time(slot);
  }

  public long dueTime() {
    return dueTime;
  }

  /** The first millisecond at which a pending task is too late, or {@link IndexSlot#NEVER}. */
  public long expiry() {
    return expiry;
  }

  /** The state as stored, which is never FIRING. */
  public Task.State storedState() {
    return state;
  }

  /** The state that users see. A task that was cancelled too late is firing until its hold ends. */
  public Task.State shownState() {
    boolean held = hold != null && hold.generation == generation;
    return held && (isPending() || state == Task.State.CANCELLED) ? Task.State.FIRING : state;
  }

  /** Whether a handler that nobody can account for may have started on this id. */
  public boolean isMarked() {
    TaskRecord current = record();
    return mayHaveRun() || (current != null && current.getForebearMarked());
  }

  /** As {@link #isMarked}, for this very generation. */
  public boolean mayHaveRun() {
    TaskRecord current = record();
    return current != null && (current.getMarked() || queue.marks.cover(this));
  }

  /** Whether an earlier leader may have handed it out without logging that. */
  public boolean isInDoubt() {
    return hold == null && queue.doubt().covers(this);
  }

  /**
   * Whether an earlier leader may have handed out its next attempt, to a session that may be lost.
   */
  public boolean mayBeOutUnlogged() {
    return isInDoubt() || queue.marks.cover(this);
  }

  /** Whether the token names the delivery that is, or may be, under way. */
  public boolean isOutAs(Token token) {
    if (hold != null) {
      return hold.matches(token);
    }
    return isPending()
        && token.generation() == generation
        && token.attempt() == requireNonNull(record()).getAttempts() + 1
        && token.holder() > 0
        && (isInDoubt() || mayHaveRun());
  }

  boolean isLoaded() {
    return loaded;
  }

  /** What its row holds, whether or not that still counts. */
  @Nullable TaskRecord row() {
    return hidden != null ? hidden : record();
  }

  void load(@Nullable TaskRecord current) {
    record = current;
    hidden = null;
    loaded = true;
    slot = Slots.of(current);
    show(current);
  }

  /** Makes the id unknown, though its row remains. */
  void hide() {
    hidden = record != null ? record : hidden;
    record = null;
    show(null);
  }

  private void show(@Nullable TaskRecord current) {
    state = current == null ? Task.State.STATE_UNSPECIFIED : current.getState();
    generation = current == null ? 0 : current.getGeneration();
    dueTime = current == null ? 0 : current.getDueTime();
    long expiring = Slots.expiring(current);
    expiry = expiring == IndexSlot.ABSENT ? IndexSlot.NEVER : IndexSlot.time(expiring);
  }

  void unloadIfOver(int bytes) {
    if (isPending() && record != null && record.getSerializedSize() > bytes) {
      record = null;
      loaded = false;
    }
  }

  IndexEntry position() {
    return new IndexEntry(slot, key);
  }
}
