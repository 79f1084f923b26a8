package io.tickwell.server.leader.delivery;

import io.tickwell.replica.rows.Table;
import io.tickwell.server.leader.state.QueueState;
import org.jspecify.annotations.Nullable;

/** A worker that the log knows of, or soon will. */
final class Session {
  final long id;
  final QueueState queue;

  /** Whether its row has committed. Until then, a new leader would not wait for its report. */
  boolean logged;

  /** The stream of its latest report to this leader. */
  @Nullable Link link;

  long attachment;
  int window;
  long heardAge;
  boolean dropping;

  Session(long id, QueueState queue, long age) {
    this.id = id;
    this.queue = queue;
    heardAge = age;
  }

  byte[] rowKey() {
    return Table.SESSIONS.key(Long.toString(id));
  }
}
