package io.tickwell.server.leader.control;

import io.tickwell.peer.v1.Round;
import io.tickwell.peer.v1.ShardReply;
import io.tickwell.peer.v1.ShardRequest;
import io.tickwell.server.leader.state.Caller;
import io.tickwell.server.leader.state.Job;
import io.tickwell.server.leader.state.QueueState;
import io.tickwell.server.leader.state.ShardState;
import io.tickwell.server.leader.state.Share;
import io.tickwell.server.leader.state.Urgency;
import java.util.List;
import java.util.random.RandomGenerator;

/**
 * This shard's part in keeping {@code max_in_flight} and {@code max_pending} for the whole cluster.
 * It works within its allowance with no messages, and starts a round when that does not suit. Round
 * numbers only rise on each shard, so of two rounds that overlap, at most the later one grants.
 */
public final class Sharing {
  /** Between a grant and the next request. */
  private static final long REST_MILLIS = 5;

  /** How long a round may take, and how long a shard keeps its turn while others wait. */
  private static final long TURN_MILLIS = 500;

  /**
   * While nothing moves, a shard asks less and less often: whoever frees a place starts a round.
   */
  private static final int MOST_DOUBLINGS = 5;

  private static final List<Round.Limit> LIMITS =
      List.of(Round.Limit.IN_FLIGHT, Round.Limit.PENDING);

  private final ShardState state;
  private final Errands shards;
  private final RandomGenerator random;

  public Sharing(ShardState state, Errands shards, RandomGenerator random) {
    this.state = state;
    this.shards = shards;
    this.random = random;
  }

  /** Starts a round if it is time to. Call it after the queue has handed out what it can. */
  public void tend(QueueState queue) {
    for (Round.Limit limit : LIMITS) {
      if (queue.sizeOf(limit) > 0) {
        tend(queue, limit);
      }
    }
  }

  public Job recall(Round round, Caller caller) {
    return () -> {
      QueueState queue = state.queues().named(round.getQueue());
      Share share = queue.share(round.getLimit());
      ShardReply.Builder reply = ShardReply.newBuilder();
      if (isOfTheseSettings(queue, round) && round.getNumber() > share.round()) {
        long used = queue.used(round.getLimit());
        reply
            .getNeedBuilder()
            .setAllowance(share.allowance())
            .setUsed(used)
            .setWaiting(queue.waiting(round.getLimit()))
            .setSince(queue.oldestDue());
        share.recall(round.getNumber(), used);
        share.setBusy(state.time().age());
        state.queues().changed(queue);
      }
      state.journal().afterCommit(Urgency.FIRING, () -> caller.reply(reply.build()));
      return true;
    };
  }

  public Job grant(ShardRequest.Grant grant, Caller caller) {
    return () -> {
      Round round = grant.getRound();
      QueueState queue = state.queues().named(round.getQueue());
      Share share = queue.share(round.getLimit());
      if (isOfTheseSettings(queue, round) && round.getNumber() == share.round()) {
        share.grant(grant.getAllowance(), grant.getContended(), state.time().age());
        state.queues().changed(queue);
        state.queues().resumeWaiters(queue);
        state.queues().wake(queue);
      }
      // A grant that is lost only leaves the shard with less.
      caller.reply(ShardReply.getDefaultInstance());
      return true;
    };
  }

  private void tend(QueueState queue, Round.Limit limit) {
    Share share = queue.share(limit);
    boolean waiting = queue.waiting(limit) > 0;
    boolean isShort = waiting && queue.spare(limit) == 0;
    // What it has freed or cannot use is of use to the others. An add asks for itself.
    boolean hoards =
        limit == Round.Limit.IN_FLIGHT
            && share.isContended()
            && queue.used(limit) < share.reserved()
            && (isShort || !waiting);
    if (!isShort && !hoards) {
      return;
    }
    boolean pressing = hoards || !share.isContended() || queue.hasWaiters();
    long pause =
        pressing ? REST_MILLIS : TURN_MILLIS << Math.min(share.idleRounds(), MOST_DOUBLINGS);
    long wait = share.since() + (share.isBusy() ? TURN_MILLIS : pause) - state.time().age();
    if (wait > 0) {
      state.schedule().wakeAt(queue, state.time().millis() + wait);
      return;
    }
    share.setBusy(state.time().age());
    long number = Math.max(share.round(), state.time().micros()) + random.nextInt(1, 1000);
    shards.share(
        Round.newBuilder()
            .setQueue(queue.name())
            .setLimit(limit)
            .setNumber(number)
            .setSize(queue.sizeOf(limit))
            .setVersion(queue.config().getVersion())
            .build());
  }

  private static boolean isOfTheseSettings(QueueState queue, Round round) {
    return round.getVersion() == queue.config().getVersion()
        && round.getSize() > 0
        && round.getSize() == queue.sizeOf(round.getLimit());
  }
}
