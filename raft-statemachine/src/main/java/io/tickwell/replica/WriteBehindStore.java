package io.tickwell.replica;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.google.common.util.concurrent.Uninterruptibles;
import io.tickwell.replica.disk.RocksRows;
import io.tickwell.replica.memory.LayeredRows;
import io.tickwell.stored.v1.LogEntry;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/**
 * Applies entries in memory, and moves each full layer to disk on a background thread, where it
 * becomes a snapshot. Until then the Raft log is what keeps it.
 */
final class WriteBehindStore implements AutoCloseable {
  private interface Chore {
    void run() throws IOException;
  }

  private static final int LAPSE_LISTS_PER_SECOND = 128;

  private final Snapshots snapshots;
  private final long layerBytes;
  private final Runnable requestPublish;
  private final Consumer<Throwable> onFailure;
  private final RocksRows database;
  private final LayeredRows rows;
  private final ScheduledExecutorService background;
  private boolean flushing;
  private boolean closed;

  WriteBehindStore(
      Path directory,
      Snapshots snapshots,
      ReplicaSettings settings,
      Runnable requestPublish,
      Consumer<Throwable> onFailure)
      throws IOException {
    this.snapshots = snapshots;
    this.layerBytes = settings.layerBytes();
    this.requestPublish = requestPublish;
    this.onFailure = onFailure;
    snapshots.load();
    snapshots.restoreTo(directory);
    database = new RocksRows(directory, settings.rocks());
    rows = new LayeredRows(database, database.progress());
    background =
        Executors.newSingleThreadScheduledExecutor(
            new ThreadFactoryBuilder().setNameFormat("tickwell-flush").setDaemon(true).build());
    background.scheduleWithFixedDelay(() -> guarded(this::tidy), 1, 1, TimeUnit.SECONDS);
  }

  LayeredRows rows() {
    return rows;
  }

  /** Blocks while two layers are full, which holds writers to the disk's pace. */
  boolean apply(long term, long index, LogEntry entry) throws InterruptedException {
    boolean applied = rows.apply(term, index, entry);
    if (rows.activeBytes() >= layerBytes) {
      startFlush();
    }
    return applied;
  }

  private synchronized void startFlush() throws InterruptedException {
    while (flushing && !closed) {
      wait();
    }
    if (!closed) {
      flushing = true;
      LayeredRows.Frozen layer = rows.freeze();
      background.execute(() -> guarded(() -> flush(layer)));
    }
  }

  private void flush(LayeredRows.Frozen layer) throws IOException {
    database.write(layer);
    rows.dropFrozen();
    synchronized (this) {
      flushing = false;
      notifyAll();
    }
    snapshots.create(database, layer.progress());
    tidySnapshots();
  }

  private void tidy() throws IOException {
    tidySnapshots();
    int swept = 0;
    while (swept < LAPSE_LISTS_PER_SECOND && database.sweep(rows.progress().getAge())) {
      swept++;
    }
  }

  private void tidySnapshots() throws IOException {
    if (snapshots.hasUnpublished()) {
      requestPublish.run();
    }
    snapshots.deleteOld();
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
    database.close();
  }
}
