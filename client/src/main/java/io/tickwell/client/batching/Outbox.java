package io.tickwell.client.batching;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.grpc.Deadline;
import io.tickwell.protocol.Limits;
import io.tickwell.protocol.ShardTable;
import io.tickwell.protocol.TaskKey;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Decides which calls travel together, and when. It does no I/O, takes the time as monotonic
 * nanoseconds, and its methods return the batches to send now.
 *
 * <p>Batches in flight may overtake each other, so a task is in one at most. Its later calls wait
 * in a chain, and the front of the chain joins a lane once the call before is answered.
 */
final class Outbox {
  /** Well under the API's limit, so that one batch does not fill a connection for long. */
  static final int BATCH_BYTES = Limits.BATCH_BYTES / 4;

  private static final int LARGE_ITEMS = 1000;

  /** Further places in flight, for large batches only. */
  private static final int LARGE_PLACES = 4;

  /** The calls of one kind that are free to go to one shard. */
  private static final class Lane {
    final Operation operation;
    final int shard;
    final ArrayDeque<TaskCall> ready = new ArrayDeque<>();
    long readyBytes;
    int inFlight;

    Lane(Operation operation, int shard) {
      this.operation = operation;
      this.shard = shard;
    }

    /** It gains little by merging, and more by not waiting for the one before. */
    boolean isLarge() {
      return ready.size() >= LARGE_ITEMS || readyBytes >= BATCH_BYTES;
    }

    boolean hasPlace() {
      return !ready.isEmpty() && inFlight < operation.inFlight + (isLarge() ? LARGE_PLACES : 0);
    }

    boolean gainsByWaiting() {
      return operation.batchItems > 1 && !isLarge();
    }
  }

  private final Supplier<@Nullable ShardTable> ring;
  private final long deadlineSpreadNanos;
  private final Map<TaskKey, TaskCall> lastOfTask = new HashMap<>();
  private final Map<Operation, Map<Integer, Lane>> lanes = new EnumMap<>(Operation.class);
  private final Set<Lane> changed = new LinkedHashSet<>();
  private final Regrouping regrouping = new Regrouping();
  private final LongConsumer alarm;
  private boolean alarmSet;
  private long alarmAt;

  /**
   * @param deadlineSpread calls share a batch only if their deadlines are within this of its first
   * @param alarm asks for a call of {@link #alarmRang} after this many nanoseconds
   */
  Outbox(Supplier<@Nullable ShardTable> ring, Duration deadlineSpread, LongConsumer alarm) {
    this.alarm = alarm;
    this.ring = ring;
    deadlineSpreadNanos = deadlineSpread.toNanos();
  }

  synchronized List<Batch> add(List<TaskCall> calls, long now) {
    regrouping.called(calls.size());
    for (TaskCall call : calls) {
      TaskCall before = lastOfTask.put(call.key, call);
      if (before == null) {
        enterLane(call);
      } else {
        before.next = call;
      }
    }
    return takeBatches(now);
  }

  synchronized List<Batch> alarmRang(long now) {
    alarmSet = false;
    return takeBatches(now);
  }

  /** The batch was answered, or has failed for good. */
  synchronized List<Batch> finished(Batch batch, long now) {
    leaveFlight(batch);
    regrouping.answered(batch.calls().size(), batch.sentAt(), now);
    List<TaskCall> calls = batch.calls();
    for (int i = 0; i < calls.size(); i++) {
      TaskCall call = calls.get(i);
      if (call.next == null) {
        lastOfTask.remove(call.key);
      } else if (i + 1 == calls.size() || !calls.get(i + 1).equals(call.next)) {
        enterLane(call.next);
      }
    }
    return takeBatches(now);
  }

  /** The shards are known now, so this unrouted batch and those behind it can be sorted. */
  synchronized List<Batch> routed(Batch batch, long now) {
    Lane unrouted = leaveFlight(batch);
    batch.calls().forEach(this::enterLane);
    List<TaskCall> behind = List.copyOf(unrouted.ready);
    unrouted.ready.clear();
    unrouted.readyBytes = 0;
    behind.forEach(this::enterLane);
    return takeBatches(now);
  }

  private void enterLane(TaskCall call) {
    ShardTable shards = ring.get();
    Lane lane = lane(call.operation, shards == null ? Batch.UNROUTED : shards.shardOf(call.key));
    lane.ready.add(call);
    lane.readyBytes += call.bytes;
    changed.add(lane);
  }

  private Lane leaveFlight(Batch batch) {
    Lane lane = lane(batch.operation(), batch.shard());
    lane.inFlight--;
    changed.add(lane);
    return lane;
  }

  private Lane lane(Operation operation, int shard) {
    return lanes
        .computeIfAbsent(operation, unused -> new HashMap<>())
        .computeIfAbsent(shard, id -> new Lane(operation, id));
  }

  private List<Batch> takeBatches(long now) {
    List<Batch> batches = new ArrayList<>();
    long wait = regrouping.remaining(now);
    for (Iterator<Lane> each = changed.iterator(); each.hasNext(); ) {
      Lane lane = each.next();
      while (lane.hasPlace() && (wait == 0 || !lane.gainsByWaiting())) {
        lane.inFlight++;
        batches.add(takeBatch(lane, now));
      }
      if (!lane.hasPlace()) {
        each.remove();
      }
    }
    if (!changed.isEmpty() && (!alarmSet || now + wait - alarmAt < 0)) {
      alarmSet = true;
      alarmAt = now + wait;
      alarm.accept(wait);
    }
    return batches;
  }

  private Batch takeBatch(Lane lane, long now) {
    List<TaskCall> calls = new ArrayList<>();
    long bytes = 0;
    Deadline latest = lane.ready.getFirst().deadline;
    Deadline limit = latest.offset(deadlineSpreadNanos, NANOSECONDS);
    while (!lane.ready.isEmpty() && fits(lane, lane.ready.getFirst(), calls.size(), bytes, limit)) {
      TaskCall call = lane.ready.removeFirst();
      lane.readyBytes -= call.bytes;
      // A shard decides a batch in order, so a task's next calls of this kind can come along.
      do {
        calls.add(call);
        bytes += call.bytes;
        latest = latest.isBefore(call.deadline) ? call.deadline : latest;
        call = lane.shard == Batch.UNROUTED ? null : call.next;
      } while (call != null && fits(lane, call, calls.size(), bytes, limit));
    }
    return new Batch(lane.operation, lane.shard, calls, latest, now);
  }

  private static boolean fits(Lane lane, TaskCall call, int items, long bytes, Deadline limit) {
    return call.operation == lane.operation
        && items < lane.operation.batchItems
        && bytes + call.bytes <= BATCH_BYTES
        && !limit.isBefore(call.deadline);
  }
}
