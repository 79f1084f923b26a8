package io.tickwell.server.leader.state;

import io.tickwell.stored.v1.QueueRecord;
import io.tickwell.stored.v1.TimeRange;
import java.util.Collection;
import java.util.HashSet;
import java.util.Set;

/**
 * What earlier leaders may have handed out with no log write: the unfinished tasks in the permit
 * that this leader inherited. They wait until every session has reported or been dropped.
 */
public final class Doubt {
  /** Tasks that were rewritten while in doubt, so that only their holds say so. */
  final TaskList pinned = new TaskList();

  /** Due tasks that wait for the reports. */
  final TaskList parked = new TaskList();

  final Set<Long> awaited = new HashSet<>();
  final QueueRecord.Mark extent;

  Doubt(TimeRange permit, long lastGeneration) {
    extent =
        QueueRecord.Mark.newBuilder().setRange(permit).setLastGeneration(lastGeneration).build();
  }

  public boolean isOpen() {
    return !awaited.isEmpty();
  }

  public boolean awaits(long session) {
    return awaited.contains(session);
  }

  public Collection<LiveTask> pinned() {
    return pinned;
  }

  boolean covers(LiveTask task) {
    return isOpen() && Ranges.covers(extent, task);
  }
}
