package io.tickwell.replica.disk;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.google.common.collect.Lists;
import com.google.protobuf.ByteString;
import io.tickwell.replica.memory.LayeredRows;
import io.tickwell.replica.rows.EpochEndedException;
import io.tickwell.replica.rows.Formats;
import io.tickwell.replica.rows.IndexEntry;
import io.tickwell.replica.rows.IndexSlot;
import io.tickwell.replica.rows.RowReader;
import io.tickwell.replica.rows.Table;
import io.tickwell.stored.v1.LapseList;
import io.tickwell.stored.v1.Lapsing;
import io.tickwell.stored.v1.Progress;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.rocksdb.Checkpoint;
import org.rocksdb.ColumnFamilyDescriptor;
import org.rocksdb.ColumnFamilyHandle;
import org.rocksdb.ColumnFamilyOptions;
import org.rocksdb.CompactRangeOptions;
import org.rocksdb.ReadOptions;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.RocksIterator;
import org.rocksdb.Slice;
import org.rocksdb.Status;
import org.rocksdb.WriteBatch;
import org.rocksdb.WriteOptions;

/**
 * One replica's RocksDB: a column family of rows and one of index entries. It has no write-ahead
 * log and is never recovered; each start opens a fresh copy of the last checkpoint.
 *
 * <p>Any thread may read. One thread writes.
 */
public final class RocksRows implements RowReader, AutoCloseable {
  private interface Action<T> {
    T run() throws RocksDBException;
  }

  private final Path directory;
  private final RocksSettings settings;
  private final RocksDB database;
  private final ColumnFamilyHandle rows;
  private final ColumnFamilyHandle index;

  /** Using a closed handle would crash the JVM, so closing waits for every user. */
  private final ReadWriteLock use = new ReentrantReadWriteLock();

  private final CompactRangeOptions manualCompaction =
      new CompactRangeOptions().setExclusiveManualCompaction(false);
  private volatile boolean compactionCancelled;
  private boolean closed;
  private byte[] sweptTo = IndexKeys.lapseList(0, 0, 0);

  public RocksRows(Path directory, RocksSettings settings) throws IOException {
    this.directory = directory;
    this.settings = settings;
    List<ColumnFamilyHandle> families = new ArrayList<>();
    try {
      database =
          RocksDB.open(
              settings.database,
              directory.toString(),
              List.of(
                  new ColumnFamilyDescriptor(RocksDB.DEFAULT_COLUMN_FAMILY, settings.rows),
                  new ColumnFamilyDescriptor("index".getBytes(US_ASCII), settings.index)),
              families);
    } catch (RocksDBException e) {
      throw failure(e);
    }
    rows = families.get(0);
    index = families.get(1);
  }

  static byte[] progressKey() {
    return Table.PROGRESS.key("");
  }

  /** How far the log has been written here. */
  public Progress progress() {
    byte[] stored = get(progressKey());
    Progress progress =
        stored == null ? Progress.getDefaultInstance() : Formats.parse(Progress.parser(), stored);
    Formats.requireReadable(progress.getFormat(), "the database in " + directory);
    return progress;
  }

  @Override
  public List<byte @Nullable []> get(List<byte[]> keys) {
    return whileOpen(
        () -> {
          List<byte @Nullable []> values = new ArrayList<>(database.multiGetAsList(keys));
          for (int i = 0; i < keys.size(); i++) {
            if (values.get(i) == null) {
              // multiGetAsList also gives null for a row that it cannot read. This throws.
              values.set(i, database.get(keys.get(i)));
            }
          }
          return values;
        });
  }

  @Override
  public NavigableMap<byte[], byte[]> table(Table table) {
    NavigableMap<byte[], byte[]> found = new TreeMap<>(Arrays::compareUnsigned);
    byte[] from = {table.prefix()};
    byte[] end = {(byte) (table.prefix() + 1)};
    scan(rows, from, end, Integer.MAX_VALUE, true, row -> found.put(row.key(), row.value()));
    return found;
  }

  @Override
  public List<IndexEntry> index(String queue, IndexEntry from, long endSlot, int limit) {
    List<IndexEntry> found = new ArrayList<>();
    byte[] end = IndexKeys.of(queue, IndexEntry.startOf(endSlot));
    scan(
        index,
        IndexKeys.of(queue, from),
        end,
        limit,
        true,
        at -> found.add(IndexKeys.decode(at.key())));
    return found;
  }

  /** The first of the rows' keys from this one on. Reading them leaves the cache as it is. */
  List<byte[]> keys(byte[] from, int limit) {
    List<byte[]> found = new ArrayList<>();
    scan(rows, from, new byte[] {-1}, limit, false, row -> found.add(row.key()));
    return found;
  }

  /** Roughly how many rows there are. */
  long rowCount() {
    return whileOpen(() -> database.getLongProperty(rows, "rocksdb.estimate-num-keys"));
  }

  /** Adds a layer as two ready-sorted files, which skips RocksDB's own memtables. */
  public void write(LayeredRows.Frozen layer) {
    LayerSorter sorter = new LayerSorter(layer);
    whileOpen(
        () -> {
          try (SortedFile rowFile = newFile("rows", settings.freshRows);
              SortedFile indexFile = newFile("index", settings.freshIndex)) {
            sorter.writeRows(rowFile);
            rowFile.ingest(database, rows);
            sorter.writeIndex(indexFile);
            indexFile.ingest(database, index);
          }
          return this;
        });
  }

  /**
   * Deletes the rows of one lapse list that have lapsed by this age.
   *
   * @return the bytes deleted, or -1 if no list was due
   */
  public int sweep(long age) {
    NavigableMap<byte[], byte[]> due = new TreeMap<>(Arrays::compareUnsigned);
    byte[] end = IndexKeys.lapseList(age + 1, 0, 0);
    scan(index, sweptTo, end, 1, false, list -> due.put(list.key(), list.value()));
    if (due.isEmpty()) {
      // A layer written later may hold lists that are already due.
      sweptTo = IndexKeys.lapseList(0, 0, 0);
      return -1;
    }
    sweptTo = due.firstKey();
    LapseList list = Formats.parse(LapseList.parser(), due.firstEntry().getValue());
    List<byte[]> keys = list.getKeysList().stream().map(ByteString::toByteArray).toList();
    return whileOpen(
        () -> {
          int freed = 0;
          try (WriteBatch batch = new WriteBatch();
              WriteOptions options = new WriteOptions()) {
            // In slices, since an id may since have come back with a large payload.
            int place = 0;
            for (List<byte[]> slice : Lists.partition(keys, 64)) {
              for (byte[] value : get(slice)) {
                byte[] key = keys.get(place);
                long slot = list.getSlots(place++);
                if (value != null && !hasLapsed(value, age)) {
                  continue;
                }
                if (value != null) {
                  batch.delete(rows, key);
                  freed += key.length + value.length;
                }
                if (IndexSlot.isIndexed(slot)) {
                  batch.delete(index, IndexKeys.of(key, slot));
                }
              }
            }
            batch.delete(index, sweptTo);
            database.write(options.setDisableWAL(true), batch);
          }
          return freed;
        });
  }

  /** The size of its table files. */
  public long bytes() {
    return whileOpen(() -> database.getAggregatedLongProperty("rocksdb.live-sst-files-size"));
  }

  /** How many flushes compaction is behind by, beyond the usual. */
  public int arrears() {
    long files = whileOpen(() -> Long.max(filesAtTop(rows), filesAtTop(index)));
    return (int) Math.max(0, files - 2 * RocksSettings.RUNS);
  }

  /** Reads every block, and compares it with its checksum. */
  public void verify() {
    whileOpen(
        () -> {
          database.verifyChecksum();
          return this;
        });
  }

  /** Rewrites the database without what has been replaced or deleted. It may take long. */
  public void compact() {
    whileOpen(
        () -> {
          try {
            database.compactRange(rows, null, null, manualCompaction);
            database.compactRange(index, null, null, manualCompaction);
          } catch (RocksDBException e) {
            if (!compactionCancelled) {
              throw e;
            }
          }
          return this;
        });
  }

  public void cancelCompaction() {
    use.readLock().lock();
    try {
      if (!closed) {
        compactionCancelled = true;
        manualCompaction.setCanceled(true);
      }
    } finally {
      use.readLock().unlock();
    }
  }

  /** Hard-links the database into a directory that does not exist yet. */
  public void checkpoint(Path target) {
    whileOpen(
        () -> {
          try (Checkpoint checkpoint = Checkpoint.create(database)) {
            checkpoint.createCheckpoint(target.toString());
          }
          return this;
        });
  }

  @Override
  public void close() {
    use.writeLock().lock();
    try {
      if (!closed) {
        closed = true;
        rows.close();
        index.close();
        database.close();
        manualCompaction.close();
      }
    } finally {
      use.writeLock().unlock();
    }
  }

  private long filesAtTop(ColumnFamilyHandle family) throws RocksDBException {
    return Long.parseLong(database.getProperty(family, "rocksdb.num-files-at-level0"));
  }

  private static boolean hasLapsed(byte[] value, long age) {
    return Formats.hasLapsed(Formats.parse(Lapsing.parser(), value).getKeepUntil(), age);
  }

  private SortedFile newFile(String name, ColumnFamilyOptions family) {
    return new SortedFile(directory.resolve(name + ".incoming"), settings.database, family);
  }

  private void scan(
      ColumnFamilyHandle family,
      byte[] from,
      byte[] end,
      int limit,
      boolean cache,
      Consumer<RocksIterator> each) {
    whileOpen(
        () -> {
          // The bound keeps the iterator from walking over tombstones beyond the range.
          try (Slice bound = new Slice(end);
              ReadOptions options =
                  new ReadOptions().setIterateUpperBound(bound).setFillCache(cache);
              RocksIterator iterator = database.newIterator(family, options)) {
            iterator.seek(from);
            for (int count = 0; count < limit && iterator.isValid(); count++) {
              each.accept(iterator);
              iterator.next();
            }
            iterator.status();
          }
          return this;
        });
  }

  private <T> T whileOpen(Action<T> action) {
    use.readLock().lock();
    try {
      if (closed) {
        throw new EpochEndedException();
      }
      return action.run();
    } catch (RocksDBException e) {
      IOException failure = failure(e);
      throw new UncheckedIOException(failure.getMessage(), failure);
    } finally {
      use.readLock().unlock();
    }
  }

  private IOException failure(RocksDBException cause) {
    String message = "RocksDB failed in " + directory + ": " + cause.getMessage();
    if (cause.getStatus() == null || cause.getStatus().getCode() != Status.Code.Corruption) {
      return new IOException(message, cause);
    }
    DamageException damage = new DamageException(message);
    try {
      Files.writeString(directory.resolveSibling(DamageException.MARKER), message);
    } catch (IOException e) {
      damage.addSuppressed(e);
    }
    return damage;
  }
}
