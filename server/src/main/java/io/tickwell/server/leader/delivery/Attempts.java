package io.tickwell.server.leader.delivery;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.Duration;
import io.tickwell.protocol.Limits;
import io.tickwell.protocol.Times;
import io.tickwell.protocol.Token;
import io.tickwell.server.leader.state.Hold;
import io.tickwell.server.leader.state.LiveTask;
import io.tickwell.server.leader.state.ShardState;
import io.tickwell.server.leader.state.Urgency;
import io.tickwell.stored.v1.TaskRecord;
import io.tickwell.v1.Task;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** The ways in which an attempt ends. Those that take a token return false if it is stale. */
public final class Attempts {
  private final ShardState state;
  private final RandomGenerator random;

  public Attempts(ShardState state, RandomGenerator random) {
    this.state = state;
    this.random = random;
  }

  boolean ack(LiveTask task, Token token) {
    if (task.isOutAs(token)) {
      boolean current = task.generation() == token.generation();
      if (current && task.storedState() != Task.State.DONE) {
        complete(task, token);
      }
      state.holds().release(task);
      return current;
    }
    if (!wasLastAttempt(task, token)) {
      return false;
    }
    if (task.storedState() == Task.State.DONE) {
      return true;
    }
    // A late ack counts, unless the task has gone to someone else or CANCELLED was promised.
    if (task.hold() != null || (task.storedState() == Task.State.CANCELLED && !task.mayHaveRun())) {
      return false;
    }
    state.holds().pin(task);
    complete(task, token);
    return true;
  }

  /**
   * @param abandoned whether the handler may still be running
   */
  boolean fail(
      LiveTask task, Token token, String reason, @Nullable Duration retryAfter, boolean abandoned) {
    if (!task.isOutAs(token)) {
      return wasLastAttempt(task, token)
          && task.hold() == null
          && task.storedState() != Task.State.DONE;
    }
    long retryTime =
        retryAfter == null
            ? state.time().millis() + backoffMillis(token.attempt())
            : Times.millisAfter(state.time().micros(), retryAfter);
    return end(task, token, cut(reason), retryTime, abandoned);
  }

  /** Ends a held attempt that nobody will report on. The first loss is nobody's fault: no wait. */
  void lose(LiveTask task, String cause) {
    Token token = requireNonNull(task.hold()).token();
    long wait = token.attempt() == 1 ? 0 : backoffMillis(token.attempt() - 1);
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
      if (task.isPending() && token.attempt() >= state.queueSettings().getMaxAttempts()) {
        record.setState(Task.State.DEAD).setFinishTime(state.time().millis()).clearRetryTime();
      } else if (task.isPending()) {
        record.setRetryTime(Math.max(retryTime, record.getDueTime()));
      }
      state.tasks().write(task, record.build());
      state.journal().hurry(Urgency.CALL);
    } else if (unaccounted) {
      mark(task);
    }
    state.holds().release(task);
    return current;
  }

  private void complete(LiveTask task, Token token) {
    state
        .tasks()
        .write(
            task,
            state
                .finished(task, Task.State.DONE)
                .setAttempts(token.attempt())
                .setLastHolder(token.holder())
                .build());
  }

  private long backoffMillis(int failures) {
    return RetryPolicy.backoffMillis(state.queueSettings(), failures, random);
  }

  private static boolean wasLastAttempt(LiveTask task, Token token) {
    TaskRecord record = task.record();
    return record != null
        && record.getGeneration() == token.generation()
        && record.getAttempts() == token.attempt()
        && record.getAttempts() > 0
        && record.getLastHolder() == token.holder();
  }

  private static String cut(String reason) {
    int[] start = reason.codePoints().limit(Limits.REASON_LENGTH).toArray();
    return new String(start, 0, start.length);
  }
}
