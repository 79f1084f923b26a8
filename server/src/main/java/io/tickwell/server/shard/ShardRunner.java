package io.tickwell.server.shard;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.common.util.concurrent.Uninterruptibles;
import io.tickwell.replica.rows.EpochEndedException;
import io.tickwell.server.raft.Replica;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One shard's thread. Whenever Ratis makes this node the leader, it takes over and runs an epoch.
 */
public final class ShardRunner implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(ShardRunner.class);
  private static final long RECHECK_NANOS = MILLISECONDS.toNanos(500);
  private static final long RETRY_NANOS = MILLISECONDS.toNanos(10);

  private final int id;
  private final Replica replica;
  private final ShardContext context;
  private final Placement placement;
  private final Thread thread;

  private volatile @Nullable Epoch epoch;
  private volatile boolean stopping;

  public ShardRunner(int id, Replica replica, ShardContext context, Placement placement) {
    this.placement = placement;
    this.id = id;
    this.replica = replica;
    this.context = context;
    thread = new Thread(this::run, "tickwell-shard-" + id);
    thread.setDaemon(true);
    thread.setUncaughtExceptionHandler((unused, cause) -> context.onFailure().accept(cause));
  }

  public void start() {
    replica.onLeadershipChange(() -> LockSupport.unpark(thread));
    thread.start();
  }

  public Replica replica() {
    return replica;
  }

  /** Null unless this node is serving as the shard's leader. */
  public @Nullable Epoch epoch() {
    return epoch;
  }

  @Override
  public void close() {
    stopping = true;
    LockSupport.unpark(thread);
    Uninterruptibles.joinUninterruptibly(thread);
  }

  private void run() {
    while (!stopping) {
      boolean elected = replica.isLeader();
      // Without a majority it writes nothing, so that Ratis notices and steps down.
      if (elected && context.clock().isKnown() && replica.hearsMajority()) {
        lead();
      }
      LockSupport.parkNanos(elected ? RETRY_NANOS : RECHECK_NANOS);
    }
  }

  private void lead() {
    long term = replica.term();
    CompletableFuture<Long> takeover = replica.takeOver();
    takeover.whenComplete((index, failure) -> LockSupport.unpark(thread));
    while (!takeover.isDone() && !stopping && replica.isLeader()) {
      LockSupport.parkNanos(RECHECK_NANOS);
    }
    if (!takeover.isDone() || takeover.isCompletedExceptionally()) {
      return;
    }
    Epoch started = null;
    try {
      started = new Epoch(replica, term, takeover.join(), context, placement);
      epoch = started;
      LOG.info("leading shard {} in term {}", id, term);
      started.run(() -> stopping);
    } catch (EpochEndedException e) {
      LOG.debug("an epoch of shard {} is over", id, e);
    } finally {
      epoch = null;
      if (started != null) {
        started.end();
        LOG.info("no longer leading shard {}", id);
      }
    }
  }
}
