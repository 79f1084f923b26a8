package io.tickwell.server.leader.state;

import io.tickwell.stored.v1.QueueRecord;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** Ranges of a queue's tasks that a lost session may have run. They are too many to rewrite. */
final class Marks {
  private static final int MOST = 8;

  private final List<QueueRecord.Mark> marks;

  Marks(List<QueueRecord.Mark> stored) {
    marks = new ArrayList<>(stored);
  }

  boolean cover(LiveTask task) {
    return !marks.isEmpty() && marks.stream().anyMatch(mark -> Ranges.covers(mark, task));
  }

  void add(QueueRecord.Mark added, Predicate<QueueRecord.Mark> isSpent) {
    marks.removeIf(isSpent.or(added::equals));
    marks.add(added);
    if (marks.size() > MOST) {
      // Marking too much only warns a handler needlessly.
      QueueRecord.Mark oldest = marks.remove(0);
      QueueRecord.Mark next = marks.get(0);
      marks.set(
          0, next.toBuilder().setRange(Ranges.span(oldest.getRange(), next.getRange())).build());
    }
  }

  List<QueueRecord.Mark> stored() {
    return marks;
  }
}
