package io.tickwell.server.leader.tasks;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Comparators;
import io.tickwell.peer.v1.ShardReply;
import io.tickwell.peer.v1.ShardRequest;
import io.tickwell.protocol.Limits;
import io.tickwell.protocol.TaskKey;
import io.tickwell.replica.rows.IndexEntry;
import io.tickwell.replica.rows.IndexLane;
import io.tickwell.replica.rows.IndexSlot;
import io.tickwell.server.leader.life.Endings;
import io.tickwell.server.leader.state.Caller;
import io.tickwell.server.leader.state.Job;
import io.tickwell.server.leader.state.LiveTask;
import io.tickwell.server.leader.state.ShardState;
import io.tickwell.server.leader.state.Tasks;
import io.tickwell.stored.v1.Verdict;
import io.tickwell.v1.Task;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Reads one shard's page of a queue's tasks, by due time. Candidates come from the lanes of the
 * index that hold the state asked for, and from the held tasks; their records decide.
 */
final class ListJob implements Job {
  private static final int CANDIDATES_PER_READ = 256;

  /** The index can have long runs of entries that are out of date. A page ends in one. */
  private static final int MOST_PASSED_OVER = 100_000;

  /** Candidates are compared as if they were all in one lane. */
  private static final IndexLane COMMON = IndexLane.PENDING;

  private final ShardState state;
  private final String queue;
  private final Task.State wanted;
  private final int pageSize;
  private final Caller caller;
  private final ShardReply.Builder reply = ShardReply.newBuilder();
  private final Deque<IndexEntry> candidates = new ArrayDeque<>();

  /** Where the next candidates are read from, or null at the end. */
  private @Nullable IndexEntry unread;

  private int passedOver;
  private int bytes;

  ListJob(ShardState state, ShardRequest.List list, Caller caller) {
    this.state = state;
    this.caller = caller;
    queue = list.getRequest().getQueue();
    wanted = list.getRequest().getState();
    pageSize = list.getRequest().getPageSize();
    unread = Positions.entry(COMMON, queue, list.getFrom());
  }

  @Override
  public boolean step() {
    if (caller.hasLeft()) {
      return true;
    }
    if (candidates.isEmpty() && unread != null) {
      readCandidates(unread);
    }
    List<TaskKey> keys =
        candidates.stream().limit(Tasks.SLICE).map(entry -> requireNonNull(entry.task())).toList();
    state
        .tasks()
        .visit(
            keys,
            0,
            (index, task) -> {
              if (!isFull()) {
                consider(candidates.remove(), task);
              }
            });
    IndexEntry next = candidates.isEmpty() ? unread : candidates.getFirst();
    if (next != null && !isFull()) {
      return false;
    }
    if (next != null) {
      reply.setNext(Positions.of(next));
    }
    state.journal().reserve(bytes);
    state.journal().answer(() -> caller.reply(reply.build()));
    return true;
  }

  private boolean isFull() {
    return reply.getListedCount() >= pageSize
        || bytes >= Limits.PAGE_BYTES
        || passedOver >= MOST_PASSED_OVER;
  }

  private void consider(IndexEntry candidate, LiveTask task) {
    new Endings(state).expireIfLate(task);
    if (task.dueTime() == IndexSlot.time(candidate.slot()) && isWanted(task)) {
      ShardReply.Listed listed =
          ShardReply.Listed.newBuilder()
              .setId(task.key().id())
              .setVerdict(Rulings.describe(Verdict.newBuilder(), task, Detail.WHOLE))
              .build();
      reply.addListed(listed);
      bytes += listed.getSerializedSize();
    } else {
      passedOver++;
    }
  }

  private boolean isWanted(LiveTask task) {
    Task.State shown = task.shownState();
    return wanted == Task.State.STATE_UNSPECIFIED
        ? shown == Task.State.SCHEDULED || shown == Task.State.FIRING
        : shown == wanted;
  }

  /** Reads every source in one step, so that a task that moves between them is in one. */
  private void readCandidates(IndexEntry from) {

    NavigableSet<IndexEntry> found = new TreeSet<>();
    for (IndexLane lane : lanes()) {
      state
          .rows()
          .index(
              queue,
              new IndexEntry(lane.slot(IndexSlot.time(from.slot())), from.task()),
              lane.end(),
              CANDIDATES_PER_READ + 1)
          .forEach(
              entry ->
                  found.add(
                      new IndexEntry(COMMON.slot(IndexSlot.time(entry.slot())), entry.task())));
    }
    if (wanted == Task.State.FIRING || wanted == Task.State.STATE_UNSPECIFIED) {
      found.addAll(
          state
              .holds()
              .in(state.queues().named(queue))
              // The lanes have those that are pending.
              .filter(
                  task ->
                      task.shownState() == Task.State.FIRING
                          && (wanted == Task.State.FIRING || !task.isPending()))
              .map(task -> new IndexEntry(COMMON.slot(task.dueTime()), task.key()))
              .filter(entry -> entry.compareTo(from) >= 0)
              .collect(Comparators.least(CANDIDATES_PER_READ + 1, Comparator.naturalOrder())));
    }
    while (candidates.size() < CANDIDATES_PER_READ && !found.isEmpty()) {
      candidates.add(found.pollFirst());
    }
    unread = found.pollFirst();
  }

  private List<IndexLane> lanes() {
    return switch (wanted) {
      case STATE_UNSPECIFIED, SCHEDULED -> List.of(IndexLane.PENDING, IndexLane.RETRYING);
      case DEAD -> List.of(IndexLane.DEAD);
      case DONE -> List.of(IndexLane.DONE);
      case CANCELLED -> List.of(IndexLane.CANCELLED);
      case EXPIRED -> List.of(IndexLane.EXPIRED);
      case FIRING, UNRECOGNIZED -> List.of();
    };
  }
}
