package io.tickwell.server.leader.control;

import io.tickwell.peer.v1.ShardReply;
import io.tickwell.replica.rows.Formats;
import io.tickwell.replica.rows.Table;
import io.tickwell.server.leader.state.Caller;
import io.tickwell.server.leader.state.Configs;
import io.tickwell.server.leader.state.Job;
import io.tickwell.server.leader.state.QueueState;
import io.tickwell.server.leader.state.ShardState;
import io.tickwell.stored.v1.ChangeResult;
import io.tickwell.stored.v1.QueueChange;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Makes the changes to queues on this shard, each once. */
public final class Obedience {
  private static final byte[] LAST_KEY = Table.CATALOG.key("last change");

  private final ShardState state;
  private final Consumer<Job> lane;
  private ChangeResult last;

  /** The lane takes back a job that has had to wait. */
  public Obedience(ShardState state, Consumer<Job> lane) {
    this.state = state;
    this.lane = lane;
    byte[] row = state.rows().get(LAST_KEY);
    last =
        row == null ? ChangeResult.getDefaultInstance() : Formats.parse(ChangeResult.parser(), row);
  }

  public Job obey(QueueChange change, Caller caller) {
    return new ChangeJob(change, caller);
  }

  long version() {
    return last.getVersion();
  }

  private void make(QueueChange change, QueueState queue) {
    ChangeResult.Builder result =
        ChangeResult.newBuilder().setVersion(change.getVersion()).setQueueExisted(queue.exists());
    if (change.hasConfigure()) {
      state.queues().configure(queue, change.getConfigure());
    } else if (queue.exists()) {
      result.setRemoved(state.tasks().purge(queue, change.getDelete()));
      if (change.getDelete()) {
        state.queues().delete(queue);
      }
    }
    last = result.build();
    state.journal().rows().put(LAST_KEY, last);
  }

  /**
   * A change that stops or counts firings first closes the permit, and waits for the workers'
   * reports. Only then can no earlier leader hand out anything more.
   */
  private final class ChangeJob implements Job {
    private final QueueChange change;
    private final Caller caller;
    private @Nullable QueueState halted;

    ChangeJob(QueueChange change, Caller caller) {
      this.change = change;
      this.caller = caller;
    }

    @Override
    public boolean step() {
      if (change.getVersion() == last.getVersion() + 1) {
        QueueState queue = state.queues().named(change.getQueue());
        boolean keepsPermit =
            change.hasConfigure() && Configs.allowPermits(change.getConfigure().getSettings());
        if (!keepsPermit && !queue.isAccountedFor()) {
          return closePermit(queue);
        }
        make(change, queue);
      }
      if (halted != null) {
        state.queues().halt(halted, false);
      }
      ShardReply reply = ShardReply.newBuilder().setChange(last).build();
      state.journal().answer(() -> caller.reply(reply));
      return true;
    }

    private boolean closePermit(QueueState queue) {
      if (halted == null) {
        halted = queue;
        state.queues().halt(queue, true);
      }
      state.permits().tend(queue);
      if (queue.doubt().isOpen()) {
        state.queues().await(queue, 0, () -> lane.accept(this));
      }
      return queue.doubt().isOpen();
    }
  }
}
