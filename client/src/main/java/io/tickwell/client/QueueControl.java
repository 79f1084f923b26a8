package io.tickwell.client;

import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/**
 * The calls of a {@link TaskQueue} that concern the queue as a whole. A change returns once every
 * shard obeys it. They are not ordered with calls that are still unanswered. Those that retry or
 * remove tasks fail with {@code NOT_FOUND} if the queue does not exist.
 */
public interface QueueControl {
  /** Counts the queue's tasks. A queue that was never used has none. */
  QueueStats stats();

  /** The twin of {@link #stats}. */
  CompletableFuture<QueueStats> statsAsync();

  /** Reads the settings and counts. Empty if the queue was never used or set, or was deleted. */
  Optional<QueueInfo> info();

  /** The twin of {@link #info}. */
  CompletableFuture<Optional<QueueInfo>> infoAsync();

  /** Changes settings, creates the queue if need be, and returns all its settings. */
  QueueSettings update(QueueUpdate update);

  /** The twin of {@link #update}. */
  CompletableFuture<QueueSettings> updateAsync(QueueUpdate update);

  /** Hands nothing out until {@link #resume}. Adds go on, and running handlers finish. */
  default QueueSettings pause() {
    return update(QueueUpdate.create().paused(true));
  }

  /** The twin of {@link #pause}. */
  default CompletableFuture<QueueSettings> pauseAsync() {
    return updateAsync(QueueUpdate.create().paused(true));
  }

  /** Ends a pause. */
  default QueueSettings resume() {
    return update(QueueUpdate.create().paused(false));
  }

  /** The twin of {@link #resume}. */
  default CompletableFuture<QueueSettings> resumeAsync() {
    return updateAsync(QueueUpdate.create().paused(false));
  }

  /** {@linkplain TaskQueue#retry(String) Retries} each dead task, and returns how many. */
  long retryDead();

  /** The twin of {@link #retryDead}. */
  CompletableFuture<Long> retryDeadAsync();

  /**
   * Removes the scheduled, firing and dead tasks, and returns how many. A handler that has one may
   * still finish.
   */
  long purge();

  /** The twin of {@link #purge}. */
  CompletableFuture<Long> purgeAsync();

  /** {@linkplain TaskQueue#discard Discards} each dead task, and returns how many. */
  long purgeDead();

  /** The twin of {@link #purgeDead}. */
  CompletableFuture<Long> purgeDeadAsync();

  /** As {@link #purge}, and forgets the queue's finished ids and its settings too. */
  long delete();

  /** The twin of {@link #delete}. */
  CompletableFuture<Long> deleteAsync();
}
