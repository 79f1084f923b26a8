package io.tickwell.server.leader.tasks;

import io.tickwell.peer.v1.Round;
import io.tickwell.server.leader.state.QueueState;
import io.tickwell.server.leader.state.ShardTime;
import io.tickwell.server.leader.state.Share;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One call's waits for room under {@code max_pending}. A shard that has used up its share refuses
 * only once a round of sharing has found that the others have none to give.
 */
final class CapWait {
  private static final long PATIENCE_MILLIS = 3000;

  private final ShardTime time;
  private final Set<QueueState> full = new HashSet<>();
  private @Nullable QueueState awaited;
  private long ticket;
  private long giveUpAge;

  CapWait(ShardTime time) {
    this.time = time;
  }

  boolean mustWait(QueueState queue) {
    if (queue.spare(Round.Limit.PENDING) > 0) {
      awaited = null;
      return false;
    }
    if (full.contains(queue)) {
      return false;
    }
    Share share = queue.share(Round.Limit.PENDING);
    if (queue != awaited) {
      awaited = queue;
      giveUpAge = time.age() + PATIENCE_MILLIS;
      ticket = share.ticket();
    } else if ((share.hasSeen(ticket) && share.isContended()) || time.age() >= giveUpAge) {
      full.add(queue);
      return false;
    }
    return true;
  }
}
