package io.tickwell.replica.memory;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import io.tickwell.replica.rows.EpochEndedException;
import io.tickwell.replica.rows.Formats;
import io.tickwell.replica.rows.IndexEntry;
import io.tickwell.replica.rows.RowReader;
import io.tickwell.replica.rows.Table;
import io.tickwell.stored.v1.LogEntry;
import io.tickwell.stored.v1.Progress;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.NavigableMap;
import org.jspecify.annotations.Nullable;

/**
 * A replica's applied state: the layer being written, over a frozen one on its way to disk, over
 * the disk. A read looks at the layers before the disk, and a layer is dropped only once the disk
 * has it, so no row is ever out of sight. Thread-safe.
 */
public final class LayeredRows implements RowReader {
  /** A layer that takes no more writes, and the progress that it completes. */
  public record Frozen(MemoryLayer layer, Progress progress) {}

  private final RowReader disk;
  private final Deque<byte[]> spareChunks = new ArrayDeque<>();
  private MemoryLayer active = new MemoryLayer(spareChunks, 0);
  private @Nullable MemoryLayer frozen;
  private volatile Progress progress;

  public LayeredRows(RowReader disk, Progress progress) {
    this.disk = disk;
    this.progress = progress;
  }

  public Progress progress() {
    return progress;
  }

  /**
   * Applies a committed entry, unless it does not follow the last one applied: then its leader
   * decided it against a state that never came to be.
   *
   * @return whether it was applied
   */
  public synchronized boolean apply(long term, long index, LogEntry entry) {
    Formats.requireReadable(entry.getFormat(), "a log entry");
    Progress.Builder next = progress.toBuilder().setFormat(Formats.VERSION);
    boolean takeover = entry.getEpoch() == 0;
    boolean follows =
        entry.getEpoch() == progress.getEpoch()
            && entry.getSequence() == progress.getSequence() + 1;
    if (takeover) {
      next.setEpoch(index).setSequence(0);
    } else if (follows) {
      next.setSequence(entry.getSequence())
          .setAge(entry.getAge())
          .setLastGeneration(entry.getLastGeneration());
      active.apply(entry.getWrites());
    }
    progress = next.setTerm(term).setIndex(index).build();
    return takeover || follows;
  }

  public synchronized long activeBytes() {
    return active.bytes();
  }

  public synchronized long activeObsoleteBytes() {
    return active.obsoleteBytes();
  }

  /** Starts a new layer. The last frozen one must have been dropped. */
  public synchronized Frozen freeze() {
    checkState(frozen == null, "a frozen layer is still unwritten");
    frozen = active;
    active = new MemoryLayer(spareChunks, frozen.rows());
    return new Frozen(frozen, progress);
  }

  /** Call once the disk holds the frozen layer. */
  public synchronized void dropFrozen() {
    requireNonNull(frozen).log().recycle();
    frozen = null;
  }

  /** A reader for the leader of an epoch. It throws {@link EpochEndedException} after that. */
  public RowReader readerFor(long epoch) {
    return new EpochReader(this, epoch);
  }

  @Override
  public List<byte @Nullable []> get(List<byte[]> keys) {
    List<byte @Nullable []> values = new ArrayList<>(keys.size());
    List<byte[]> missingKeys = new ArrayList<>();
    IntArrayList missingPlaces = new IntArrayList();
    synchronized (this) {
      active.prefetch(keys);
      if (frozen != null) {
        frozen.prefetch(keys);
      }
      for (byte[] key : keys) {
        MemoryLayer layer = active;
        int row = layer.find(key);
        if (row < 0 && frozen != null) {
          layer = frozen;
          row = layer.find(key);
        }
        if (row < 0) {
          missingKeys.add(key);
          missingPlaces.add(values.size());
        }
        values.add(row < 0 ? null : layer.log().value(row));
      }
    }
    disk.getInto(values, missingKeys, missingPlaces);
    return values;
  }

  @Override
  public synchronized NavigableMap<byte[], byte[]> table(Table table) {
    NavigableMap<byte[], byte[]> rows = disk.table(table);
    if (frozen != null) {
      frozen.overlay(table, rows);
    }
    active.overlay(table, rows);
    return rows;
  }

  @Override
  public List<IndexEntry> index(String queue, IndexEntry from, long endSlot, int limit) {
    List<List<IndexEntry>> pages = new ArrayList<>();
    synchronized (this) {
      pages.addAll(active.index(queue, from, endSlot, limit));
      if (frozen != null) {
        pages.addAll(frozen.index(queue, from, endSlot, limit));
      }
    }
    pages.add(disk.index(queue, from, endSlot, limit));
    List<IndexEntry> found = new ArrayList<>();
    Iterator<IndexEntry> merged =
        Iterables.mergeSorted(pages, Comparator.naturalOrder()).iterator();
    for (IndexEntry last = null; merged.hasNext() && found.size() < limit; ) {
      IndexEntry entry = merged.next();
      if (last == null || last.compareTo(entry) != 0) {
        found.add(entry);
      }
      last = entry;
    }
    return found;
  }
}
