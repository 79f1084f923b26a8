package io.tickwell.replica;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.common.primitives.Ints;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.google.common.util.concurrent.Uninterruptibles;
import io.tickwell.replica.disk.FilteredRows;
import io.tickwell.replica.disk.RocksRows;
import io.tickwell.replica.memory.LayeredRows;
import io.tickwell.stored.v1.LogEntry;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.LongConsumer;

/**
 * Applies entries in memory, and moves each full layer to disk on a background thread, where it
 * becomes a snapshot. Until then the Raft log is what keeps it.
 */
final class WriteBehindStore implements AutoCloseable {
  private interface Chore {
    void run() throws IOException;
  }

  private static final int LAPSE_LISTS_PER_SECOND = 128;

  /** How often, in seconds, it looks for space to give back. */
  private static final int RECLAIM_SECONDS = 5;

  /** Less than this is not worth a flush or a compaction. */
  private static final long WORTH_BYTES = 1 << 20;

  /** The delay over one layer's entries, for each flush that compaction is behind by. */
  private static final long BRAKE_NANOS = 100_000_000;

  /** As how many flushes behind a layer of garbage counts. */
  private static final int GARBAGE_WEIGHT = 10;

  private static final long LONGEST_BRAKE_NANOS = 100_000_000;

  private final Snapshots snapshots;
  private final long layerBytes;
  private final LongConsumer purgeLog;
  private final Consumer<Throwable> onFailure;
  private final RocksRows database;
  private final FilteredRows filtered;
  private final LayeredRows rows;
  private final ScheduledExecutorService background =
      Executors.newSingleThreadScheduledExecutor(threads("tickwell-flush"));
  private final ExecutorService compactor =
      Executors.newSingleThreadExecutor(threads("tickwell-compact"));

  /**
   * Replicas fill at one pace, and would flush and compact all at once, taking every core. So their
   * layers differ a little in size, and the first ones much.
   */
  private volatile long flushBytes;

  private volatile int arrears;
  private boolean flushing;
  private boolean closed;

  // Only the background thread uses these.
  private Future<?> compaction = completedFuture(0);
  private long compactingBytes;
  private long obsoleteBytes;
  private long checkpointedBytes;
  private long lastSeenIndex;
  private boolean improving;

  WriteBehindStore(
      Path directory,
      Snapshots snapshots,
      ReplicaSettings settings,
      LongConsumer purgeLog,
      Consumer<Throwable> onFailure)
      throws IOException {
    this.snapshots = snapshots;
    layerBytes =
        Math.round(settings.layerBytes() * ThreadLocalRandom.current().nextDouble(0.85, 1));
    flushBytes = Math.round(layerBytes * ThreadLocalRandom.current().nextDouble(0.2, 1));
    this.purgeLog = purgeLog;
    this.onFailure = onFailure;
    database = snapshots.openLatest(directory, settings.rocks());
    filtered = new FilteredRows(database, settings.filterBytes());
    rows = new LayeredRows(filtered, database.progress());
    checkpointedBytes = database.bytes();
    background.scheduleWithFixedDelay(() -> guarded(this::tidy), 1, 1, SECONDS);
    background.scheduleWithFixedDelay(
        () -> guarded(this::reclaim), RECLAIM_SECONDS, RECLAIM_SECONDS, SECONDS);
  }

  LayeredRows rows() {
    return rows;
  }

  long diskBytes() {
    return database.bytes();
  }

  /**
   * Blocks while compaction is behind, for longer the larger the entry, so that it can catch up.
   */
  void brake(int entryBytes) {
    if (arrears > 0) {
      LockSupport.parkNanos(
          Math.min(arrears * BRAKE_NANOS * entryBytes / layerBytes, LONGEST_BRAKE_NANOS));
    }
  }

  /** Blocks while two layers are full, which holds writers to the disk's pace. */
  boolean apply(long term, long index, LogEntry entry) throws InterruptedException {
    boolean applied = rows.apply(term, index, entry);

    if (rows.activeBytes() >= flushBytes) {
      synchronized (this) {
        while (flushing && !closed) {
          wait();
        }
        if (rows.activeBytes() >= flushBytes) {
          startFlush();
        }
      }
    }
    return applied;
  }

  private synchronized void startFlush() {
    if (!flushing && !closed) {
      flushing = true;
      flushBytes = layerBytes;
      LayeredRows.Frozen layer = rows.freeze();
      background.execute(() -> guarded(() -> flush(layer)));
    }
  }

  private void flush(LayeredRows.Frozen layer) throws IOException {
    filtered.write(layer);
    obsoleteBytes += layer.layer().obsoleteBytes();
    rows.dropFrozen();
    synchronized (this) {
      flushing = false;
      notifyAll();
    }
    checkpoint();
  }

  private void checkpoint() throws IOException {
    checkpointedBytes = database.bytes();
    snapshots.create(database);
    purgeLog.accept(snapshots.purgeableIndex(false));
  }

  /** In steps, between which flushes get their turn. */
  private synchronized void improveFilterSoon() {
    if (!closed && !improving) {
      improving = true;
      background.execute(() -> guarded(this::improveFilter));
    }
  }

  private void improveFilter() {
    improving = false;
    if (filtered.improve()) {
      improveFilterSoon();
    }
  }

  private void tidy() throws IOException {
    arrears = Math.max(database.arrears(), garbageArrears());
    improveFilterSoon();
    snapshots.deleteOld();
    for (int list = 0, freed = 1; list < LAPSE_LISTS_PER_SECOND && freed >= 0; list++) {
      freed = database.sweep(rows.progress().getAge());
      obsoleteBytes += Math.max(0, freed);
    }
  }

  /** Tasks that are rewritten again and again must not fill the disk while a compaction starves. */
  private int garbageArrears() {
    long excess = database.bytes() - compactingBytes - Math.max(compactingBytes / 4, layerBytes);
    return compaction.isDone() || excess < 0
        ? 0
        : Ints.saturatedCast(GARBAGE_WEIGHT * excess / Math.max(layerBytes, compactingBytes / 4));
  }

  /** Finished tasks leave the disk in three moves: a flush, a compaction and a new checkpoint. */
  private void reclaim() throws IOException {
    boolean idle = lastSeenIndex == rows.progress().getIndex();
    lastSeenIndex = rows.progress().getIndex();
    long bytes = database.bytes();
    long worthCompacting = Math.max(WORTH_BYTES, bytes / 2);
    if ((idle && rows.activeBytes() >= WORTH_BYTES)
        || rows.activeObsoleteBytes() >= worthCompacting) {
      startFlush();
    } else if (obsoleteBytes >= worthCompacting && compaction.isDone()) {
      obsoleteBytes = 0;
      compactingBytes = bytes;
      compaction = compactor.submit(() -> guarded(database::compact));
    } else if (bytes != checkpointedBytes && database.progress().getIndex() > 0) {
      checkpoint();
    }
    purgeLog.accept(snapshots.purgeableIndex(idle));
  }

  private void guarded(Chore chore) {
    try {
      chore.run();
    } catch (Throwable e) {
      onFailure.accept(e);
    }
  }

  @Override
  public void close() {
    synchronized (this) {
      closed = true;
      notifyAll();
    }
    background.shutdown();
    Uninterruptibles.awaitTerminationUninterruptibly(background);
    database.cancelCompaction();
    compactor.shutdown();
    Uninterruptibles.awaitTerminationUninterruptibly(compactor);
    database.close();
  }

  private static ThreadFactory threads(String name) {
    return new ThreadFactoryBuilder().setNameFormat(name).setDaemon(true).build();
  }
}
