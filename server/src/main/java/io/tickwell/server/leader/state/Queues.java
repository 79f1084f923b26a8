package io.tickwell.server.leader.state;

import io.tickwell.protocol.Limits;
import io.tickwell.protocol.TaskKey;
import io.tickwell.replica.rows.Formats;
import io.tickwell.replica.rows.RowReader;
import io.tickwell.replica.rows.Table;
import io.tickwell.stored.v1.Progress;
import io.tickwell.stored.v1.QueueRecord;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A shard's queues, their shares of memory, and which of them have work to do. */
public final class Queues {
  public static final String LIMIT_REACHED =
      "the cluster has %d queues, which is the limit".formatted(Limits.QUEUES);

  private static final int ROW_BYTES = 600;

  /** A queue stays paged in for this long after a pull, as the next one is likely. */
  private static final long PULL_INTEREST_MILLIS = 30_000;

  private final Map<String, QueueState> byName = new LinkedHashMap<>();
  private final Set<QueueState> changed = new LinkedHashSet<>();
  private final Set<QueueState> toDispatch = new LinkedHashSet<>();
  private final Set<QueueState> toTend = new LinkedHashSet<>();
  private final Journal journal;
  private final ShardTime time;
  private final long hotBytes;
  private @Nullable TaskKey lastTask;
  private @Nullable QueueState lastQueue;
  private int storedCount;
  private int wantedCount;

  Queues(RowReader rows, Progress takeover, Journal journal, ShardTime time, long hotBytes) {
    this.journal = journal;
    this.time = time;
    this.hotBytes = hotBytes;
    for (byte[] row : rows.table(Table.QUEUES).values()) {
      QueueRecord record = Formats.parse(QueueRecord.parser(), row);
      QueueState queue = new QueueState(record, takeover.getLastGeneration());
      queue.stored = true;
      byName.put(queue.name(), queue);
    }
    storedCount = byName.size();
  }

  /** The queue, or a stand-in that lasts until the next {@link #review} unless it is created. */
  public QueueState named(String name) {
    return byName.computeIfAbsent(
        name, unused -> new QueueState(QueueRecord.newBuilder().setName(name).build(), 0));
  }

  /** As {@link #named}. Runs of tasks share a queue, so the last one found is tried first. */
  QueueState of(TaskKey task) {
    if (lastTask == null || lastQueue == null || !task.isInQueueOf(lastTask)) {
      lastTask = task;
      lastQueue = named(task.queue());
    }
    return lastQueue;
  }

  /** Makes the queue exist, unless the shard has reached its limit. */
  public boolean create(QueueState queue) {
    if (!queue.stored && storedCount < Limits.QUEUES) {
      queue.stored = true;
      storedCount++;
      changed(queue);
    }
    return queue.stored;
  }

  public void pulled(QueueState queue) {
    queue.pulledUntilAge = time.age() + PULL_INTEREST_MILLIS;
    updateWanted(queue);
  }

  public void joined(QueueState queue, long session) {
    queue.sessions.add(session);
    updateWanted(queue);
  }

  public void left(QueueState queue, long session) {
    queue.sessions.remove(session);
    updateWanted(queue);
  }

  /** Has the leader look for something to hand out, to page in or to permit. */
  public void wake(QueueState queue) {
    toDispatch.add(queue);
    toTend.add(queue);
  }

  public void tendAgain(QueueState queue) {
    toTend.add(queue);
  }

  public int dispatchable() {
    return toDispatch.size();
  }

  public boolean anyAwake() {
    return !toDispatch.isEmpty() || !toTend.isEmpty();
  }

  public @Nullable QueueState nextToDispatch() {
    return poll(toDispatch);
  }

  public @Nullable QueueState nextToTend() {
    return poll(toTend);
  }

  /** Wakes the queues that time alone can give work, and forgets the stand-ins. */
  public void review() {
    byName.values().removeIf(queue -> !queue.stored);
    lastQueue = null;
    for (QueueState queue : byName.values()) {
      updateWanted(queue);
      if (queue.wanted || !Ranges.isEmpty(queue.permit) || !queue.doubt().pinned.isEmpty()) {
        wake(queue);
      }
    }
  }

  Collection<QueueState> all() {
    return byName.values();
  }

  /** The memory that a queue may fill ahead of time. One that nobody takes from gets none. */
  long shareOf(QueueState queue) {
    return queue.wanted ? hotBytes / wantedCount : 0;
  }

  /** Writes the queue's row with the open entry, once however often it changes. */
  void changed(QueueState queue) {
    if (changed.isEmpty()) {
      journal.beforeSeal(this::writeChanged);
    }
    if (changed.add(queue)) {
      journal.reserve(ROW_BYTES);
    }
  }

  private void writeChanged() {
    for (QueueState queue : changed) {
      journal.rows().put(Table.QUEUES.key(queue.name()), queue.toRecord());
    }
    changed.clear();
  }

  private void updateWanted(QueueState queue) {
    boolean wanted = !queue.sessions.isEmpty() || time.age() < queue.pulledUntilAge;
    if (wanted != queue.wanted) {
      queue.wanted = wanted;
      wantedCount += wanted ? 1 : -1;
      wake(queue);
    }
  }

  private static @Nullable QueueState poll(Set<QueueState> queues) {
    if (queues.isEmpty()) {
      return null;
    }
    QueueState first = queues.iterator().next();
    queues.remove(first);
    return first;
  }
}
