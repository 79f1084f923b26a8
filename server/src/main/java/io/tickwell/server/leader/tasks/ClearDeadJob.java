package io.tickwell.server.leader.tasks;

import com.google.common.hash.HashCode;
import io.tickwell.peer.v1.ShardReply;
import io.tickwell.peer.v1.ShardRequest;
import io.tickwell.replica.rows.IndexEntry;
import io.tickwell.replica.rows.IndexLane;
import io.tickwell.server.leader.life.Endings;
import io.tickwell.server.leader.state.Answers;
import io.tickwell.server.leader.state.Caller;
import io.tickwell.server.leader.state.IndexWalk;
import io.tickwell.server.leader.state.Job;
import io.tickwell.server.leader.state.LiveTask;
import io.tickwell.server.leader.state.QueueState;
import io.tickwell.server.leader.state.ShardState;
import io.tickwell.stored.v1.AnswerRecord;
import io.tickwell.v1.Task;

/**
 * Retries or cancels a queue's dead tasks, in one pass. How far it has got is logged with each
 * slice, so a repeat of the call goes on from there.
 */
record ClearDeadJob(
    ShardState state, Answers answers, ShardRequest.ClearDead request, Caller caller)
    implements Job {
  @Override
  public boolean step() {
    if (caller.hasLeft()) {
      return true;
    }
    HashCode name =
        Answers.name(
            request.getRetry() ? 'V' : 'X',
            request.getQueue() + "/" + request.getRequestId(),
            0,
            0);
    AnswerRecord.Builder progress = answers.find(name).toBuilder();
    if (progress.getKeepUntil() == 0 || progress.hasNext()) {
      clearSome(progress);
      answers.remember(name, progress);
    }
    if (progress.hasNext()) {
      return false;
    }
    ShardReply reply = ShardReply.newBuilder().setCleared(progress.getCount()).build();
    state.journal().answer(() -> caller.reply(reply));
    return true;
  }

  private void clearSome(AnswerRecord.Builder progress) {
    QueueState queue = state.queues().named(request.getQueue());
    IndexEntry from = Positions.entry(IndexLane.DEAD, queue.name(), progress.getNext());
    IndexEntry next =
        new IndexWalk(state, queue, IndexLane.DEAD.end())
            .step(
                from,
                task -> {
                  if (task.storedState() == Task.State.DEAD) {
                    clear(task);
                    progress.setCount(progress.getCount() + 1);
                  }
                });
    if (next == null) {
      progress.clearNext();
    } else {
      progress.setNext(Positions.of(next));
    }
  }

  private void clear(LiveTask task) {
    if (request.getRetry()) {
      new RetryRule(state).revive(task);
    } else {
      new Endings(state).cancel(task);
    }
  }
}
