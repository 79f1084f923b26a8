package io.tickwell.server.leader.state;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.collect.Streams;
import io.tickwell.protocol.Token;
import io.tickwell.replica.rows.Formats;
import io.tickwell.replica.rows.IndexSlot;
import io.tickwell.replica.rows.RowReader;
import io.tickwell.replica.rows.Table;
import io.tickwell.stored.v1.HoldRecord;
import io.tickwell.wheel.TimingWheel;
import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Who has which firing. A hold must be in the log unless its task is unchanged and inside the
 * queue's permit, because only then will the next leader know to ask the sessions about it.
 */
public final class Holds {
  /** Every queue may have this many, however many the others have. */
  private static final int GUARANTEED = 256;

  private final Long2ObjectMap<TaskList> bySession = new Long2ObjectOpenHashMap<>();
  private final TimingWheel<Hold> expiries;
  private final Tasks tasks;
  private final Queues queues;
  private final Schedule schedule;
  private final Journal journal;
  private final ShardTime time;
  private final int limit;
  private int count;

  Holds(Tasks tasks, Queues queues, Schedule schedule, Journal journal, ShardTime time, int limit) {
    this.tasks = tasks;
    this.queues = queues;
    this.schedule = schedule;
    this.journal = journal;
    this.time = time;
    this.limit = limit;
    expiries = new TimingWheel<>(time.age());
  }

  void load(RowReader rows) {
    for (List<Map.Entry<byte[], byte[]>> slice :
        Iterables.partition(rows.table(Table.HOLDS).entrySet(), Tasks.SLICE)) {
      List<LiveTask> held =
          tasks.fetch(slice.stream().map(row -> Table.taskOf(row.getKey())).toList());
      for (int i = 0; i < slice.size(); i++) {
        HoldRecord record = Formats.parse(HoldRecord.parser(), slice.get(i).getValue());
        Hold hold =
            attach(held.get(i), record.getHolder(), record.getGeneration(), record.getAttempt());
        hold.logged = true;
        if (hold.isPull()) {
          expiries.schedule(hold, record.getUntil());
        }
      }
      held.forEach(tasks::putDown);
    }
  }

  /** How many more of a queue's tasks may be held. */
  int roomFor(QueueState queue) {
    return Math.max(
        0, Math.max(GUARANTEED - queue.held, Math.min(limit / 2 - queue.held, limit - count)));
  }

  public Stream<LiveTask> in(QueueState queue) {
    return Streams.concat(
        queue.sessions.stream().flatMap(session -> of(session).stream()),
        queue.pulled.stream(),
        queue.doubt().pinned.stream());
  }

  public Collection<LiveTask> of(long session) {
    TaskList held = bySession.get(session);
    return held == null ? List.of() : held;
  }

  /** Gives a ready task inside the permit to a session, with no log write. */
  public Hold grant(LiveTask task, long session) {
    Hold hold = attachNextAttempt(task, session);
    tasks.putDown(task);
    return hold;
  }

  /** Gives a ready task to a session, which may have it once the open entry commits. */
  public Hold claim(LiveTask task, long session) {
    return log(attachNextAttempt(task, session));
  }

  /** As {@link #claim}, for a holder below zero that keeps the task for a time. */
  public Hold claimFor(LiveTask task, long puller, long millis) {
    return extend(attachNextAttempt(task, puller), millis);
  }

  public Hold extend(Hold pull, long millis) {
    // The age is rounded down, and a hold must not end early.
    expiries.schedule(pull, time.age() + millis + 1);
    return log(pull);
  }

  /** Takes a session's word that it has a task for which {@link LiveTask#isOutAs} holds. */
  public void adopt(LiveTask task, Token token) {
    Hold old = task.hold;
    if (old == null || old.isInDoubt()) {
      if (old != null) {
        detach(old);
      }
      Hold hold = attach(task, token.holder(), token.generation(), token.attempt());
      hold.logged = old != null;
      log(hold);
    }
  }

  /** Logs who has the task, or may have it, so that this outlives a change of its record. */
  public void pin(LiveTask task) {
    Hold hold = task.isInDoubt() ? attachNextAttempt(task, Hold.IN_DOUBT) : task.hold;
    if (hold != null && !hold.logged) {
      log(hold);
    }
  }

  /** Ends a logged hold, or that of a task being visited. Write any new record first. */
  public void release(LiveTask task) {
    Hold hold = task.hold;
    if (hold != null) {
      if (hold.logged) {
        tasks.beginChange(task);
        journal.rows().delete(Table.HOLDS.key(task.key()));
        journal.hurry(task.isPending() ? Urgency.CALL : Urgency.LAZY);
      }
      detach(hold);
      tasks.place(task);
      queues.wake(task.queue());
    }
  }

  /** The age at which {@link #expire} next has work. */
  public long nextExpiry() {
    return expiries.nextWork();
  }

  /** Passes on some of the tasks whose pull has run out of time. The callback must release each. */
  public void expire(Consumer<LiveTask> expired) {
    for (int i = 0; i < Tasks.SLICE && journal.hasRoom() && nextExpiry() <= time.age(); i++) {
      expiries.advance(
          time.age(),
          1,
          hold -> tasks.visit(List.of(hold.task.key()), 0, (index, task) -> expired.accept(task)));
    }
  }

  private Hold attachNextAttempt(LiveTask task, long holder) {
    return attach(task, holder, task.generation(), requireNonNull(task.record()).getAttempts() + 1);
  }

  private Hold attach(LiveTask task, long holder, long generation, int attempt) {
    schedule.remove(task);
    Hold hold = new Hold(task, holder, generation, attempt, time.millis());
    set(task, hold);
    if (hold.isInDoubt()) {
      task.queue().doubt().pinned.add(task);
    } else if (hold.isPull()) {
      task.queue().pulled.add(task);
    } else {
      bySession.computeIfAbsent(holder, unused -> new TaskList()).add(task);
    }
    return hold;
  }

  private void detach(Hold hold) {
    set(hold.task, null);
    if (hold.isInDoubt()) {
      hold.task.queue().doubt().pinned.remove(hold.task);
    } else if (hold.isPull()) {
      expiries.cancel(hold);
      hold.task.queue().pulled.remove(hold.task);
    } else {
      TaskList held = bySession.get(hold.holder);
      if (held.remove(hold.task) && held.isEmpty()) {
        bySession.remove(hold.holder);
      }
    }
  }

  private void set(LiveTask task, @Nullable Hold hold) {
    QueueState queue = task.queue();
    queue.count(task, -1);
    task.hold = hold;
    queue.count(task, 1);
    queue.held += hold == null ? -1 : 1;
    count += hold == null ? -1 : 1;
  }

  private Hold log(Hold hold) {
    tasks.beginChange(hold.task);
    HoldRecord record =
        HoldRecord.newBuilder()
            .setHolder(hold.holder)
            .setGeneration(hold.generation)
            .setAttempt(hold.attempt)
            .setUntil(hold.deadline())
            .build();
    long before = hold.logged ? IndexSlot.NONE : IndexSlot.ABSENT;
    journal.rows().write(Table.HOLDS.key(hold.task.key()), record, before, IndexSlot.NONE, 0);
    hold.logged = true;
    return hold;
  }
}
