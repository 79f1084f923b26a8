package io.tickwell.server.leader.state;

import com.google.common.collect.Comparators;
import io.tickwell.peer.v1.Round;
import io.tickwell.protocol.Limits;
import io.tickwell.protocol.TaskKey;
import io.tickwell.replica.rows.Formats;
import io.tickwell.replica.rows.IndexSlot;
import io.tickwell.replica.rows.RowReader;
import io.tickwell.replica.rows.Table;
import io.tickwell.stored.v1.Progress;
import io.tickwell.stored.v1.QueueConfig;
import io.tickwell.stored.v1.QueueRecord;
import io.tickwell.stored.v1.Tombstone;
import io.tickwell.v1.QueueSettings;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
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
  private final RowReader rows;
  private final QueueConfig defaults;
  private final Journal journal;
  private final ShardTime time;
  private final long hotBytes;
  private @Nullable TaskKey lastTask;
  private @Nullable QueueState lastQueue;
  private int existingCount;
  private int wantedCount;

  Queues(
      RowReader rows, Progress takeover, Journal journal, ShardTime time, LeaderSettings settings) {
    this.rows = rows;
    this.journal = journal;
    defaults = QueueConfig.newBuilder().setSettings(settings.queueDefaults()).build();
    this.time = time;
    hotBytes = settings.hotBytes();
    for (byte[] row : rows.table(Table.QUEUES).values()) {
      QueueRecord record = Formats.parse(QueueRecord.parser(), row);
      QueueState queue = new QueueState(record, defaults, takeover.getLastGeneration());
      queue.stored = true;
      byName.put(queue.name(), queue);
    }
    for (byte[] row : rows.table(Table.CONFIGS).values()) {
      QueueConfig config = Formats.parse(QueueConfig.parser(), row);
      named(config.getName()).config = config;
    }
    existingCount = (int) byName.values().stream().filter(QueueState::exists).count();
  }

  public QueueSettings defaults() {
    return defaults.getSettings();
  }

  /** The queue, or a stand-in that lasts until the next {@link #review} unless it is created. */
  public QueueState named(String name) {
    return byName.computeIfAbsent(name, this::standIn);
  }

  /** The first queues whose names come after this one. */
  public List<QueueState> after(String name, int limit) {
    return byName.values().stream()
        .filter(queue -> queue.exists() && queue.name().compareTo(name) > 0)
        .collect(Comparators.least(limit, Comparator.comparing(QueueState::name)));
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
    if (!queue.exists() && existingCount < Limits.QUEUES) {
      bringAbout(queue);
    }
    return queue.exists();
  }

  /** Gives the queue settings, and makes it exist whatever the limit, as the other shards will. */
  public void configure(QueueState queue, QueueConfig config) {
    if (!queue.exists()) {
      bringAbout(queue);
    }
    journal.rows().put(Table.CONFIGS.key(queue.name()), config);
    use(queue, config);
  }

  /** Forgets a queue that has just been purged. Its row stays until nothing refers to it. */
  public void delete(QueueState queue) {
    queue.deleted = true;
    existingCount--;
    long keepUntil = time.age() + Limits.LONGEST_RETENTION.toMillis();
    Tombstone tombstone =
        Tombstone.newBuilder()
            .setKeepUntil(keepUntil)
            .setForgottenThrough(queue.purged.forgottenThrough())
            .build();
    journal
        .rows()
        .write(
            Table.TOMBSTONES.key(queue.name()),
            tombstone,
            IndexSlot.NONE,
            IndexSlot.NONE,
            keepUntil);
    journal.rows().delete(Table.CONFIGS.key(queue.name()));
    use(queue, defaults);
  }

  /** Stops the queue handing anything out, or undoes one such call. */
  public void halt(QueueState queue, boolean halted) {
    queue.halts += halted ? 1 : -1;
    wake(queue);
  }

  /**
   * Runs the action after the queue's next grant, or at the next review.
   *
   * @param adds how many new tasks wait with it
   */
  public void await(QueueState queue, int adds, Runnable action) {
    queue.waiters.add(action);
    queue.waitingAdds += adds;
    tendAgain(queue);
  }

  public void resumeWaiters(QueueState queue) {
    queue.waiters.forEach(Runnable::run);
    queue.waiters.clear();
    queue.waitingAdds = 0;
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

  /** Wakes the queues that time alone can give work, and forgets the stand-ins and the deleted. */
  public void review(Predicate<QueueState> hasChores) {
    for (QueueState queue : byName.values()) {
      updateWanted(queue);
      resumeWaiters(queue);
      if (queue.wanted
          || !Ranges.isEmpty(queue.permit)
          || !queue.doubt().pinned.isEmpty()
          || hasChores.test(queue)) {
        wake(queue);
      }
      if (queue.stored && isUnused(queue) && journal.hasRoom()) {
        queue.stored = false;
        journal.rows().delete(Table.QUEUES.key(queue.name()));
      }
    }
    byName.values().removeIf(queue -> !queue.stored);
    lastQueue = null;
  }

  Collection<QueueState> all() {
    return byName.values();
  }

  /** The memory that a queue may fill ahead of time. One that nobody takes from gets none. */
  long shareOf(QueueState queue) {
    return queue.wanted ? hotBytes / wantedCount : 0;
  }

  /** Writes the queue's row with the open entry, once however often it changes. */
  public void changed(QueueState queue) {
    queue.changedIn = journal.openSequence();
    if (changed.isEmpty()) {
      journal.beforeSeal(this::writeChanged);
    }
    if (changed.add(queue)) {
      journal.reserve(ROW_BYTES);
    }
  }

  private QueueState standIn(String name) {
    QueueRecord.Builder record = QueueRecord.newBuilder().setName(name);
    byte[] row = rows.get(Table.TOMBSTONES.key(name));
    if (row != null) {
      long through = Formats.parse(Tombstone.parser(), row).getForgottenThrough();
      record.setPurgedThrough(through).setForgottenThrough(through);
    }
    return new QueueState(record.build(), defaults, 0);
  }

  private void bringAbout(QueueState queue) {
    queue.stored = true;
    queue.deleted = false;
    existingCount++;
    changed(queue);
  }

  private void use(QueueState queue, QueueConfig config) {
    queue.config = config;
    queue.share(Round.Limit.IN_FLIGHT).reset();
    queue.share(Round.Limit.PENDING).reset();
    queue.usedTurn = -1;
    changed(queue);
    updateWanted(queue);
    resumeWaiters(queue);
    wake(queue);
  }

  /**
   * Whether a deleted queue has no task in memory, and nothing else that a new leader would need.
   */
  private boolean isUnused(QueueState queue) {
    return queue.deleted
        && !queue.wanted
        && queue.held == 0
        && queue.halts == 0
        && queue.isAccountedFor()
        && !queue.purged.isSweeping()
        && journal.isCommitted(queue.changedIn);
  }

  private void writeChanged() {
    for (QueueState queue : changed) {
      journal.rows().put(Table.QUEUES.key(queue.name()), queue.toRecord());
    }
    changed.clear();
  }

  private void updateWanted(QueueState queue) {
    boolean wanted =
        !queue.sessions.isEmpty()
            || queue.settings().hasWebhook()
            || time.age() < queue.pulledUntilAge;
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
