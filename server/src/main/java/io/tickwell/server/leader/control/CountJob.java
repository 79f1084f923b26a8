package io.tickwell.server.leader.control;

import com.google.common.base.Suppliers;
import io.tickwell.peer.v1.ShardReply;
import io.tickwell.peer.v1.ShardRequest;
import io.tickwell.server.leader.state.Caller;
import io.tickwell.server.leader.state.Job;
import io.tickwell.server.leader.state.QueueState;
import io.tickwell.server.leader.state.ShardState;
import java.util.List;
import java.util.function.Supplier;

/** Counts queues, each once its oldest due task is in memory. */
public final class CountJob implements Job {
  private final ShardState state;
  private final Supplier<List<String>> names;
  private final Caller caller;
  private final ShardReply.Builder reply = ShardReply.newBuilder();
  private int counted;

  private CountJob(ShardState state, Supplier<List<String>> names, Caller caller) {
    this.state = state;
    this.names = names;
    this.caller = caller;
  }

  public static Job one(ShardState state, String name, Caller caller) {
    return new CountJob(state, () -> List.of(name), caller);
  }

  public static Job page(ShardState state, ShardRequest.ListQueues page, Caller caller) {
    return new CountJob(
        state,
        Suppliers.memoize(
            () ->
                state.queues().after(page.getAfter(), page.getLimit()).stream()
                    .map(QueueState::name)
                    .toList()),
        caller);
  }

  @Override
  public boolean step() {
    if (caller.hasLeft()) {
      return true;
    }
    if (counted == names.get().size()) {
      state.journal().answer(() -> caller.reply(reply.build()));
      return true;
    }
    QueueState queue = state.queues().named(names.get().get(counted));
    if (!queue.mayHaveOlder() || !state.pager().catchUp(queue)) {
      counted++;
      if (queue.exists()) {
        reply.addCounts(queue.counts(state.time().millis()));
      }
    }
    return false;
  }
}
