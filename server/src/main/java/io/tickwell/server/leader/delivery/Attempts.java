package io.tickwell.server.leader.delivery;

import static java.util.Objects.requireNonNull;

import io.tickwell.protocol.Limits;
import io.tickwell.protocol.Times;
import io.tickwell.protocol.Token;
import io.tickwell.server.leader.life.Endings;
import io.tickwell.server.leader.state.Hold;
import io.tickwell.server.leader.state.LiveTask;
import io.tickwell.server.leader.state.ShardState;
import io.tickwell.server.leader.state.Urgency;
import io.tickwell.stored.v1.TaskRecord;
import io.tickwell.v1.SubscribeRequest.Failure;
import io.tickwell.v1.Task;
import java.util.random.RandomGenerator;

/** The ways in which an attempt ends. Those that take a token return false if it is stale. */
public final class Attempts {
  /** In place of the time of a retry. */
  private static final long GIVEN_UP = -1;

  private final ShardState state;
  private final Endings endings;
  private final RandomGenerator random;

  public Attempts(ShardState state, RandomGenerator random) {
    this.state = state;
    this.random = random;
    endings = new Endings(state);
  }

  boolean ack(LiveTask task, Token token) {
    if (task.isOutAs(token)) {
      boolean current = task.generation() == token.generation();
      if (current && task.storedState() != Task.State.DONE) {
        endings.complete(task, token);
      }
      state.holds().release(task);
      return current;
    }
    if (!wasLastAttempt(task, token)) {
      return false;
    }
    TaskRecord record = requireNonNull(task.record());
    if (task.storedState() == Task.State.DONE || isOccurrenceOver(record)) {
      return true;
    }
    // A late ack counts, unless the task has gone to someone else or CANCELLED was promised.
    if (task.hold() != null || (task.storedState() == Task.State.CANCELLED && !task.mayHaveRun())) {
      return false;
    }
    // A hold on a further attempt would be taken for one on the next occurrence.
    if (record.hasRecurrence() && task.mayBeOutUnlogged()) {
      return false;
    }
    state.holds().pin(task);
    endings.complete(task, token);
    return true;
  }

  boolean fail(LiveTask task, Token token, Failure failure) {
    if (!task.isOutAs(token)) {
      return wasLastAttempt(task, token)
          && task.hold() == null
          && task.storedState() != Task.State.DONE;
    }
    long retryTime =
        failure.hasRetryAfter()
            ? Times.millisAfter(state.time().micros(), failure.getRetryAfter())
            : state.time().millis() + backoffMillis(task, failures(task, token));
    return end(
        task,
        token,
        cut(failure.getReason()),
        failure.getGiveUp() ? GIVEN_UP : retryTime,
        failure.getAbandoned());
  }

  /** Ends a held attempt that nobody will report on. The first loss is nobody's fault: no wait. */
  void lose(LiveTask task, String cause) {
    Token token = requireNonNull(task.hold()).token();
    int earlier = failures(task, token) - 1;
    long wait = earlier <= 0 ? 0 : backoffMillis(task, earlier);
    end(task, token, cause, state.time().millis() + wait, true);
  }

  /** Takes back a firing that was never started. It spends no attempt. */
  boolean release(LiveTask task, Token token) {
    Hold hold = task.hold();
    boolean held = hold != null && hold.holder() == token.holder() && task.isOutAs(token);
    if (held) {
      state.holds().release(task);
    }
    return held;
  }

  /** A session keeps its firings for as long as it lives, so only a pull's hold is moved. */
  boolean extend(LiveTask task, Token token, long millis) {
    Hold hold = task.hold();
    boolean out = task.isOutAs(token);
    if (out && hold != null && hold.isPull()) {
      state.holds().extend(hold, millis);
    }
    return out;
  }

  /** Records that a handler nobody can account for may have started on a held task. */
  void mark(LiveTask task) {
    if (task.record() != null) {
      boolean current = requireNonNull(task.hold()).token().generation() == task.generation();
      state
          .tasks()
          .write(
              task,
              (current ? task.edit().setMarked(true) : task.edit().setForebearMarked(true))
                  .build());
    }
  }

  private boolean end(
      LiveTask task, Token token, String error, long retryTime, boolean unaccounted) {
    boolean current = task.generation() == token.generation();
    if (current && task.storedState() != Task.State.DONE) {
      TaskRecord.Builder record =
          task.edit()
              .setAttempts(token.attempt())
              .setLastHolder(token.holder())
              .setLastError(error);
      record.setMarked(record.getMarked() || unaccounted);
      if (!task.isPending()) {
        state.tasks().write(task, record.build());
      } else if (retryTime == GIVEN_UP
          || failures(task, token) >= task.queue().settings().getMaxAttempts()) {
        endings.die(task, record);
      } else {
        state
            .tasks()
            .write(task, record.setRetryTime(Math.max(retryTime, record.getDueTime())).build());
      }
      state.journal().hurry(Urgency.CALL);
    } else if (unaccounted) {
      mark(task);
    }
    state.holds().release(task);
    return current;
  }

  private long backoffMillis(LiveTask task, int failures) {
    return RetryPolicy.backoffMillis(task.queue().settings(), failures, random);
  }

  /** How many attempts on this occurrence have failed, if the token's has. */
  private static int failures(LiveTask task, Token token) {
    TaskRecord record = task.record();
    return token.attempt() - (record == null ? 0 : record.getEarlierAttempts());
  }

  /** Whether the last attempt was made on an occurrence before the pending one. */
  private static boolean isOccurrenceOver(TaskRecord record) {
    return record.hasRecurrence()
        && !record.getRevived()
        && record.getAttempts() == record.getEarlierAttempts();
  }

  private static boolean wasLastAttempt(LiveTask task, Token token) {
    TaskRecord record = task.record();
    return record != null
        && record.getGeneration() == token.generation()
        && record.getAttempts() == token.attempt()
        && record.getLastHolder() != 0
        && record.getLastHolder() == token.holder();
  }

  private static String cut(String reason) {
    int[] start = reason.codePoints().limit(Limits.REASON_LENGTH).toArray();
    return new String(start, 0, start.length);
  }
}
