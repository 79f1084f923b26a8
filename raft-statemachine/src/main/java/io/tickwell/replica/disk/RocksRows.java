package io.tickwell.replica.disk;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.google.common.collect.Lists;
import com.google.protobuf.ByteString;
import io.tickwell.replica.memory.LayeredRows;
import io.tickwell.replica.rows.EpochEndedException;
import io.tickwell.replica.rows.Formats;
import io.tickwell.replica.rows.IndexEntry;
import io.tickwell.replica.rows.RowReader;
import io.tickwell.replica.rows.Table;
import io.tickwell.stored.v1.LapseList;
import io.tickwell.stored.v1.Lapsing;
import io.tickwell.stored.v1.Progress;
import java.io.IOException;
import java.io.UncheckedIOException;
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
import org.rocksdb.ReadOptions;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.RocksIterator;
import org.rocksdb.Slice;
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
    return whileOpen(() -> database.multiGetAsList(keys));
  }

  @Override
  public NavigableMap<byte[], byte[]> table(Table table) {
    NavigableMap<byte[], byte[]> found = new TreeMap<>(Arrays::compareUnsigned);
    byte[] from = {table.prefix()};
    byte[] end = {(byte) (table.prefix() + 1)};
    scan(rows, from, end, Integer.MAX_VALUE, row -> found.put(row.key(), row.value()));
    return found;
  }

  @Override
  public List<IndexEntry> index(String queue, IndexEntry from, long endSlot, int limit) {
    List<IndexEntry> found = new ArrayList<>();
    byte[] end = IndexKeys.of(queue, IndexEntry.startOf(endSlot));
    scan(index, IndexKeys.of(queue, from), end, limit, at -> found.add(IndexKeys.decode(at.key())));
    return found;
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
   * @return false if no list was due
   */
  public boolean sweep(long age) {
    NavigableMap<byte[], byte[]> due = new TreeMap<>(Arrays::compareUnsigned);
    byte[] end = IndexKeys.lapseList(age + 1, 0, 0);
    scan(index, sweptTo, end, 1, list -> due.put(list.key(), list.value()));
    if (due.isEmpty()) {
      // A layer written later may hold lists that are already due.
      sweptTo = IndexKeys.lapseList(0, 0, 0);
      return false;
    }
    sweptTo = due.firstKey();
    LapseList list = Formats.parse(LapseList.parser(), due.firstEntry().getValue());
    List<byte[]> keys = list.getKeysList().stream().map(ByteString::toByteArray).toList();
    return whileOpen(
        () -> {
          try (WriteBatch batch = new WriteBatch();
              WriteOptions options = new WriteOptions()) {
            // In slices, since an id may since have come back with a large payload.
            for (List<byte[]> slice : Lists.partition(keys, 64)) {
              List<byte @Nullable []> values = get(slice);
              for (int i = 0; i < slice.size(); i++) {
                if (hasLapsed(values.get(i), age)) {
                  batch.delete(rows, slice.get(i));
                }
              }
            }
            batch.delete(index, sweptTo);
            database.write(options.setDisableWAL(true), batch);
          }
          return true;
        });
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
      }
    } finally {
      use.writeLock().unlock();
    }
  }

  private static boolean hasLapsed(byte @Nullable [] value, long age) {
    long keepUntil = value == null ? 0 : Formats.parse(Lapsing.parser(), value).getKeepUntil();
    return Formats.hasLapsed(keepUntil, age);
  }

  private SortedFile newFile(String name, ColumnFamilyOptions family) {
    return new SortedFile(directory.resolve(name + ".incoming"), settings.database, family);
  }

  private void scan(
      ColumnFamilyHandle family, byte[] from, byte[] end, int limit, Consumer<RocksIterator> each) {
    whileOpen(
        () -> {
          // The bound keeps the iterator from walking over tombstones beyond the range.
          try (Slice bound = new Slice(end);
              ReadOptions options = new ReadOptions().setIterateUpperBound(bound);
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
      throw new UncheckedIOException(failure(e));
    } finally {
      use.readLock().unlock();
    }
  }

  private IOException failure(RocksDBException cause) {
    return new IOException("RocksDB failed in " + directory + ": " + cause.getMessage(), cause);
  }
}
