package io.tickwell.server.leader.delivery;

import io.tickwell.peer.v1.Round;
import io.tickwell.peer.v1.ShardReply;
import io.tickwell.peer.v1.ShardRequest;
import io.tickwell.server.leader.life.Endings;
import io.tickwell.server.leader.state.Caller;
import io.tickwell.server.leader.state.Job;
import io.tickwell.server.leader.state.LiveTask;
import io.tickwell.server.leader.state.QueueState;
import io.tickwell.server.leader.state.Queues;
import io.tickwell.server.leader.state.Refusals;
import io.tickwell.server.leader.state.ShardState;
import io.tickwell.server.leader.state.Tasks;
import io.tickwell.server.leader.state.Urgency;
import io.tickwell.v1.Error;
import io.tickwell.v1.Firing;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** Serves workers that pull. They cannot report to a new leader, so every hand-out is logged. */
public final class Pulls {
  private static final int MOST_WATCHERS = 10_000;

  /** What a firing adds to a response beside its own bytes. */
  private static final int FRAMING_BYTES = 4;

  private record Watcher(Caller caller, long untilAge) {}

  private final Map<QueueState, Deque<Watcher>> watchers = new LinkedHashMap<>();
  private final ShardState state;
  private final Attempts attempts;
  private final Endings endings;
  private final RandomGenerator random;
  private int watcherCount;

  public Pulls(ShardState state, Attempts attempts, RandomGenerator random) {
    this.state = state;
    this.attempts = attempts;
    endings = new Endings(state);
    this.random = random;
  }

  /** The lane takes the job back if it has had to wait. */
  public Job pull(ShardRequest.Pull request, Caller caller, Consumer<Job> lane) {
    return new PullJob(request, caller, lane);
  }

  /** The answer is only a hint to pull, so it waits for no entry. */
  public void watch(ShardRequest.Watch request, Caller caller) {
    if (watcherCount >= MOST_WATCHERS) {
      caller.refuse("%d pulls are waiting, which is the limit".formatted(MOST_WATCHERS));
      return;
    }
    QueueState queue = pulledQueue(request.getQueue(), caller);
    if (queue != null) {
      Watcher watcher = new Watcher(caller, state.time().age() + request.getWaitMillis());
      watchers.computeIfAbsent(queue, unused -> new ArrayDeque<>()).add(watcher);
      watcherCount++;
      state.queues().wake(queue);
    }
  }

  /** Wakes a watcher for each task that is ready. */
  public void dispatch(QueueState queue) {
    Deque<Watcher> waiting = watchers.get(queue);
    int toWake =
        waiting != null && queue.readyCount() > 0
            ? Math.min(queue.readyCount(), state.throttle().room(queue))
            : 0;
    while (waiting != null && toWake > 0 && !waiting.isEmpty()) {
      Caller caller = waiting.remove().caller();
      watcherCount--;
      if (!caller.hasLeft()) {
        caller.reply(ShardReply.getDefaultInstance());
        toWake--;
      }
    }
  }

  /** Gives back some of the tasks whose holds have run out. */
  public void expire() {
    if (state.holds().nextExpiry() <= state.time().age()) {
      state.holds().expire(task -> attempts.lose(task, "the hold ended with no ack"));
    }
  }

  /** Ends the watches that are over, and keeps the queues of the others paged in. */
  public void review() {
    for (Deque<Watcher> waiting : watchers.values()) {
      int before = waiting.size();
      waiting.removeIf(this::endIfOver);
      watcherCount -= before - waiting.size();
    }
    watchers.values().removeIf(Deque::isEmpty);
    watchers.keySet().forEach(state.queues()::pulled);
  }

  private boolean endIfOver(Watcher watcher) {
    if (watcher.untilAge() <= state.time().age()) {
      watcher.caller().reply(ShardReply.getDefaultInstance());
      return true;
    }
    return watcher.caller().hasLeft();
  }

  private @Nullable QueueState pulledQueue(String name, Caller caller) {
    QueueState queue = state.queues().named(name);
    if (!state.queues().create(queue)) {
      caller.refuse(Queues.LIMIT_REACHED);
      return null;
    }
    if (queue.settings().hasWebhook()) {
      caller.reply(
          Refusals.of(Error.Code.FAILED_PRECONDITION, "the queue's firings go to its webhook"));
      return null;
    }
    state.queues().pulled(queue);
    return queue;
  }

  private final class PullJob implements Job {
    private final ShardRequest.Pull request;
    private final Caller caller;
    private final long holder = -random.nextLong(1, Long.MAX_VALUE);
    private final ShardReply.Builder reply = ShardReply.newBuilder();
    private final Consumer<Job> lane;
    private int bytes;
    private boolean waited;

    PullJob(ShardRequest.Pull request, Caller caller, Consumer<Job> lane) {
      this.lane = lane;
      this.request = request;
      this.caller = caller;
    }

    @Override
    public boolean step() {
      QueueState queue = caller.hasLeft() ? null : pulledQueue(request.getQueue(), caller);
      if (queue == null) {
        return true;
      }
      if (claimSome(queue)) {
        return false;
      }
      if (reply.getFiringsCount() == 0
          && !waited
          && queue.waiting(Round.Limit.IN_FLIGHT) > 0
          && queue.spare(Round.Limit.IN_FLIGHT) == 0) {
        // Another shard may have room to give.
        waited = true;
        state.queues().await(queue, 0, () -> lane.accept(this));
      } else if (reply.getFiringsCount() == 0) {
        // It promises nothing, so polling an idle queue costs no entries.
        caller.reply(reply.build());
      } else {
        state.journal().afterCommit(Urgency.FIRING, () -> caller.reply(reply.build()));
        state.queues().wake(queue);
      }
      return true;
    }

    /** Returns whether there may be more to claim. */
    private boolean claimSome(QueueState queue) {
      for (int i = 0; i < Tasks.SLICE && state.journal().hasRoom(); i++) {
        if (reply.getFiringsCount() == request.getMaxTasks()) {
          return false;
        }
        LiveTask task = endings.firstToFire(queue);
        if (task == null) {
          return queue.readyCount() > 0 || state.pager().catchUp(queue);
        }
        if (state.throttle().room(queue) == 0) {
          return false;
        }
        Firing firing = Firings.of(task, holder, state.time().millis());
        bytes += firing.getSerializedSize() + FRAMING_BYTES;
        if (bytes > request.getMaxBytes()) {
          return false;
        }
        state.throttle().took(queue);
        state.holds().claimFor(task, holder, request.getHoldMillis());
        state.journal().reserve(firing.getSerializedSize());
        reply.addFirings(firing);
      }
      return true;
    }
  }
}
