package io.tickwell.server.leader.control;

import com.google.common.hash.HashCode;
import io.tickwell.peer.v1.ShardReply;
import io.tickwell.peer.v1.ShardRequest;
import io.tickwell.replica.rows.Formats;
import io.tickwell.replica.rows.Table;
import io.tickwell.server.leader.state.Answers;
import io.tickwell.server.leader.state.Caller;
import io.tickwell.server.leader.state.Configs;
import io.tickwell.server.leader.state.Job;
import io.tickwell.server.leader.state.QueueState;
import io.tickwell.server.leader.state.Queues;
import io.tickwell.server.leader.state.Refusals;
import io.tickwell.server.leader.state.ShardState;
import io.tickwell.server.leader.state.Urgency;
import io.tickwell.stored.v1.AnswerRecord;
import io.tickwell.stored.v1.ChangeResult;
import io.tickwell.stored.v1.QueueChange;
import io.tickwell.v1.Error;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/**
 * Puts the changes to queues in one order. Only the first shard is asked to. It logs a change,
 * spreads it until every shard obeys, whoever leads by then, and only then starts the next.
 */
public final class Sequencer {
  private static final byte[] OPEN_KEY = Table.CATALOG.key("open change");
  private static final long RESEND_MILLIS = 1000;

  private record Waiter(ShardRequest.Propose proposal, Caller caller) {}

  private final Deque<Waiter> waiters = new ArrayDeque<>();
  private final ShardState state;
  private final Answers answers;
  private final Obedience obedience;
  private final Errands shards;
  private @Nullable QueueChange open;
  private long sendAge;

  public Sequencer(ShardState state, Answers answers, Obedience obedience, Errands shards) {
    this.state = state;
    this.answers = answers;
    this.obedience = obedience;
    this.shards = shards;
    byte[] row = state.rows().get(OPEN_KEY);
    open = row == null ? null : Formats.parse(QueueChange.parser(), row);
  }

  public Job propose(ShardRequest.Propose proposal, Caller caller) {
    return () -> {
      waiters.add(new Waiter(proposal, caller));
      proceed();
      return true;
    };
  }

  public Job conclude(ChangeResult result, Caller caller) {
    return () -> {
      QueueChange change = open;
      if (change != null
          && change.getVersion() == result.getVersion()
          && obedience.version() == result.getVersion()) {
        ChangeResult.Builder whole = result.toBuilder();
        if (change.hasConfigure()) {
          whole.setSettings(Configs.shown(change.getConfigure()));
        }
        answers.remember(
            name(change.getQueue(), change.getActionCase().getNumber(), change.getRequestId()),
            AnswerRecord.newBuilder().setChange(whole));
        state.journal().rows().delete(OPEN_KEY);
        open = null;
        proceed();
      }
      caller.reply(ShardReply.getDefaultInstance());
      return true;
    };
  }

  public void review() {
    waiters.removeIf(waiter -> waiter.caller().hasLeft());
    if (open != null && state.time().age() >= sendAge) {
      send(open);
    }
  }

  /** The first waiter stays first while its change is open, and then finds its answer. */
  private void proceed() {
    while (open == null && !waiters.isEmpty()) {
      Waiter waiter = waiters.getFirst();
      ShardReply reply =
          waiter.caller().hasLeft()
              ? ShardReply.getDefaultInstance()
              : answerOrStart(waiter.proposal());
      if (reply != null) {
        waiters.remove();
        state.journal().answer(() -> waiter.caller().reply(reply));
      }
    }
  }

  private @Nullable ShardReply answerOrStart(ShardRequest.Propose proposal) {
    QueueChange.Builder change =
        QueueChange.newBuilder()
            .setVersion(obedience.version() + 1)
            .setQueue(proposal.getQueue())
            .setRequestId(proposal.getRequestId());
    switch (proposal.getActionCase()) {
      case PURGE -> change.setPurge(true);
      case DELETE -> change.setDelete(true);
      default -> change.getConfigureBuilder();
    }
    AnswerRecord known =
        answers.find(
            name(change.getQueue(), change.getActionCase().getNumber(), change.getRequestId()));
    if (known.hasChange()) {
      return ShardReply.newBuilder().setChange(known.getChange()).build();
    }
    if (change.hasConfigure()) {
      QueueState queue = state.queues().named(proposal.getQueue());
      try {
        change.setConfigure(
            Updates.apply(
                    queue.config(),
                    proposal.getUpdate(),
                    state.queues().defaults(),
                    state.time().millis())
                .setName(queue.name())
                .setVersion(change.getVersion()));
      } catch (IllegalArgumentException e) {
        return Refusals.of(Error.Code.INVALID_ARGUMENT, String.valueOf(e.getMessage()));
      }
      if (!state.queues().create(queue)) {
        return Refusals.of(Error.Code.RESOURCE_EXHAUSTED, Queues.LIMIT_REACHED);
      }
    }
    QueueChange started = change.build();
    open = started;
    state.journal().rows().put(OPEN_KEY, started);
    sendAge = Long.MAX_VALUE;
    state.journal().afterCommit(Urgency.CALL, () -> send(started));
    return null;
  }

  private void send(QueueChange change) {
    sendAge = state.time().age() + RESEND_MILLIS;
    shards.spread(change);
  }

  private static HashCode name(String queue, int action, String requestId) {
    return Answers.name('Q', queue + "/" + requestId, action, 0);
  }
}
