package io.tickwell.server.leader.tasks;

import static java.util.Objects.requireNonNull;

import io.tickwell.protocol.TaskKey;
import io.tickwell.replica.rows.IndexEntry;
import io.tickwell.replica.rows.IndexLane;
import io.tickwell.replica.rows.IndexSlot;
import io.tickwell.stored.v1.Position;

/** Converts between places in the index and the form in which they are stored and sent. */
public final class Positions {
  private Positions() {}

  /** A position with no id is the start of its time. */
  public static IndexEntry entry(IndexLane lane, String queue, Position position) {
    return new IndexEntry(
        lane.slot(position.getTime()),
        position.getId().isEmpty() ? null : TaskKey.of(queue, position.getId()));
  }

  public static Position of(IndexEntry entry) {
    return Position.newBuilder()
        .setTime(IndexSlot.time(entry.slot()))
        .setId(requireNonNull(entry.task()).id())
        .build();
  }
}
