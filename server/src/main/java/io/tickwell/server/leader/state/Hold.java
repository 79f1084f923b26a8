package io.tickwell.server.leader.state;

import io.tickwell.protocol.Token;
import io.tickwell.wheel.WheelEntry;

/** Who has a firing of an id. A pull's hold is also an entry in the wheel of expiries. */
public final class Hold extends WheelEntry {
  /** In place of a holder: any session of the queue that has yet to report. */
  static final long IN_DOUBT = 0;

  final LiveTask task;
  final long holder;
  final long generation;
  final int attempt;
  private final long since;
  boolean logged;

  Hold(LiveTask task, long holder, long generation, int attempt, long since) {
    this.since = since;
    this.task = task;
    this.holder = holder;
    this.generation = generation;
    this.attempt = attempt;
  }

  public Token token() {
    return new Token(task.key(), generation, attempt, holder);
  }

  /** When the task went out, or when this leader learned that it had. */
  public long since() {
    return since;
  }

  public long holder() {
    return holder;
  }

  public boolean isInDoubt() {
    return holder == IN_DOUBT;
  }

  public boolean isPull() {
    return holder < 0;
  }

  boolean matches(Token token) {
    return generation == token.generation()
        && attempt == token.attempt()
        && (isInDoubt() ? token.holder() > 0 : holder == token.holder());
  }
}
