package io.tickwell.server.leader.state;

import io.tickwell.replica.rows.Formats;
import io.tickwell.replica.rows.RowBatch;
import io.tickwell.stored.v1.LogEntry;
import io.tickwell.stored.v1.Progress;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Gathers decisions into log entries, and runs what waits for each to commit. An entry may end
 * between any two steps of the leader, so every step must leave a state that is safe to inherit.
 */
public final class Journal {
  /** Work stops at this size, having added at most one more task. */
  private static final int FULL_BYTES = 512 * 1024;

  /** Only full entries overlap. Otherwise the wait for one is what fills the next. */
  private static final int MAX_IN_FLIGHT = 3;

  private record Sent(List<Runnable> afterCommit, int calls) {}

  private final long epoch;
  private final ShardTime time;
  private final Pacing pacing;
  private final Deque<Sent> inFlight = new ArrayDeque<>();
  private final List<Runnable> beforeSeal = new ArrayList<>();

  private RowBatch rows = new RowBatch();
  private List<Runnable> afterCommit = new ArrayList<>();
  private Urgency urgency = Urgency.NONE;
  private int reservedBytes;
  private int calls;
  private int largestCall;
  private long committedSequence;
  private long lastGeneration;

  Journal(Progress takeover, ShardTime time, Pacing pacing) {
    this.pacing = pacing;
    this.time = time;
    epoch = takeover.getEpoch();
    lastGeneration = takeover.getLastGeneration();
  }

  public long epoch() {
    return epoch;
  }

  /** The open entry's writes. */
  public RowBatch rows() {
    hurry(Urgency.LAZY);
    return rows;
  }

  public long nextGeneration() {
    return ++lastGeneration;
  }

  long lastGeneration() {
    return lastGeneration;
  }

  public long openSequence() {
    return committedSequence + inFlight.size() + 1;
  }

  boolean isCommitted(long sequence) {
    return sequence <= committedSequence;
  }

  public boolean hasRoom() {
    return rows.bytes() + reservedBytes < FULL_BYTES;
  }

  /** Counts memory that is held until the open entry commits, which bounds it. */
  public void reserve(int bytes) {
    reservedBytes += bytes;
    hurry(Urgency.LAZY);
  }

  public void hurry(Urgency needed) {
    if (needed.compareTo(urgency) > 0) {
      urgency = needed;
    }
  }

  /** Runs the action once all that is decided so far has committed, which also proves the lead. */
  public void afterCommit(Urgency needed, Runnable action) {
    hurry(needed);
    afterCommit.add(action);
  }

  /** As {@link #afterCommit}, for the answer to a call. */
  public void answer(Runnable reply) {
    answer(1, reply);
  }

  /** As the other {@code answer}, for a call with this many tasks. */
  public void answer(int tasks, Runnable reply) {
    largestCall = Math.max(largestCall, tasks);
    calls++;
    afterCommit(Urgency.CALL, reply);
  }

  void beforeSeal(Runnable lastWrites) {
    beforeSeal.add(lastWrites);
  }

  /** Notes that a task went out, and others are likely to follow. */
  public void fired() {
    pacing.fired(time.ageMicros());
  }

  /** The age in microseconds from which {@link #take} has an entry. */
  public long sendAt() {
    if (!hasRoom()) {
      return inFlight.size() < MAX_IN_FLIGHT ? 0 : Long.MAX_VALUE;
    }
    return inFlight.isEmpty() ? pacing.sendAt(urgency, calls, largestCall) : Long.MAX_VALUE;
  }

  /** Seals the open entry, if it is time to send it. */
  public @Nullable LogEntry take() {
    if (sendAt() > time.ageMicros()) {
      return null;
    }
    beforeSeal.forEach(Runnable::run);
    beforeSeal.clear();
    LogEntry entry =
        LogEntry.newBuilder()
            .setFormat(Formats.VERSION)
            .setEpoch(epoch)
            .setSequence(openSequence())
            .setAge(time.age())
            .setLastGeneration(lastGeneration)
            .setWrites(rows.build())
            .build();
    inFlight.add(new Sent(afterCommit, calls));
    calls = 0;
    largestCall = 0;
    afterCommit = new ArrayList<>();
    rows = new RowBatch(rows.bytes());
    urgency = Urgency.NONE;
    reservedBytes = 0;
    pacing.sent(time.ageMicros());
    return entry;
  }

  /** The oldest entry in flight has been committed, and applied on this node. */
  public void committed() {
    committedSequence++;
    Sent sent = inFlight.remove();
    pacing.committed(time.ageMicros(), sent.calls(), calls);
    sent.afterCommit().forEach(Runnable::run);
  }
}
