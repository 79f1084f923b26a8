package io.tickwell.replica.memory;

import com.google.common.math.IntMath;
import com.google.protobuf.ByteString;
import io.tickwell.replica.rows.IndexEntry;
import io.tickwell.replica.rows.IndexLane;
import io.tickwell.replica.rows.IndexSlot;
import io.tickwell.replica.rows.RowLayout;
import io.tickwell.replica.rows.Table;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;

/**
 * The latest write to each row since the last flush.
 *
 * <p>Not thread-safe. Once it is frozen, its {@link #log} is only read.
 */
public final class MemoryLayer {
  /** Its share of the hash table and the index. */
  private static final int BYTES_PER_WRITE = 32;

  /** Charged for each entry, so that a run of empty ones still ends in a flush and a log purge. */
  private static final int BYTES_PER_ENTRY = 256;

  private final WriteLog log;

  /** By lane, so that reading one does not unsettle the sorted window of another. */
  private final List<ByQueue<DueIndex>> indexes = new ArrayList<>();

  /**
   * Open addressing. A bucket is zero, or the key's hash above its row's address plus one. So a
   * search looks at no row but the one that it wants.
   */
  private long[] buckets;

  private int rows;
  private long overheadBytes;
  private long obsoleteBytes;

  /** Keeps the compiler from dropping reads that are made only for the cache's sake. */
  @SuppressWarnings("unused")
  private long prefetched;

  /** The expected number of rows spares it growing. */
  MemoryLayer(Deque<byte[]> spareChunks, int expectedRows) {
    log = new WriteLog(spareChunks);
    for (int lane = 0; lane <= IndexLane.values().length; lane++) {
      indexes.add(new ByQueue<>(log, DueIndex::new));
    }
    buckets = new long[IntMath.ceilingPowerOfTwo(64 + expectedRows + expectedRows / 2)];
  }

  public WriteLog log() {
    return log;
  }

  public int rows() {
    return rows;
  }

  long bytes() {
    return log.bytes() + overheadBytes;
  }

  /** The size of what it replaces in the layers beneath. */
  public long obsoleteBytes() {
    return obsoleteBytes;
  }

  void apply(ByteString writes) {
    overheadBytes += BYTES_PER_ENTRY;
    int first = log.append(writes);
    int end = first + writes.size();
    long sum = 0;
    for (int row = first; row < end; row = log.next(row)) {
      sum += buckets[hash(log.table(row), log.point(row)) & (buckets.length - 1)];
    }
    prefetched = sum;
    for (int row = first; row < end; row = log.next(row)) {
      put(row);
    }
  }

  /** Brings the keys' buckets into the processor's cache, all at once. */
  void prefetch(List<byte[]> keys) {
    long sum = 0;
    for (int i = 0; i < keys.size(); i++) {
      sum += buckets[hash(keys.get(i)) & (buckets.length - 1)];
    }
    prefetched = sum;
  }

  /** The key's row, or -1. */
  int find(byte[] key) {
    int hash = hash(key);
    int bucket = seek(hash, hash);
    while (buckets[bucket] != 0 && !log.hasKey(rowIn(bucket), key, 0, key.length)) {
      bucket = seek(bucket + 1, hash);
    }
    return rowIn(bucket);
  }

  /** Brings a table read from older layers up to date. */
  void overlay(Table table, Map<byte[], byte[]> older) {
    log.forEachRow(
        row -> {
          if (log.table(row) == table.prefix()) {
            older.compute(log.key(row), (key, old) -> log.value(row));
          }
        });
  }

  /** As {@link DueIndex#pages}. */
  List<List<IndexEntry>> index(String queue, IndexEntry from, long endSlot, int limit) {
    DueIndex index = indexes.get(IndexSlot.lane(from.slot())).all().get(queue);
    return index == null ? List.of() : index.pages(from, endSlot, limit);
  }

  private void put(int row) {
    int hash = hash(log.table(row), log.point(row));
    int bucket = seek(hash, hash);
    while (buckets[bucket] != 0 && !log.haveSameKey(rowIn(bucket), row)) {
      bucket = seek(bucket + 1, hash);
    }
    if (buckets[bucket] == 0) {
      rows++;
      obsoleteBytes += log.replacedBytes(row);
    } else {
      log.replace(rowIn(bucket), row);
    }
    buckets[bucket] = (long) hash << Integer.SIZE | (row + 1);
    overheadBytes += BYTES_PER_WRITE;
    long slot = log.slot(row);
    if (IndexSlot.isIndexed(slot)) {
      indexes.get(IndexSlot.lane(slot)).of(row).add(slot, row);
    }
    if (rows > buckets.length / 4 * 3) {
      grow();
    }
  }

  /** The first bucket from this one on that is empty or has this hash. */
  private int seek(int from, int hash) {
    int mask = buckets.length - 1;
    int bucket = from & mask;
    while (buckets[bucket] != 0 && (int) (buckets[bucket] >>> Integer.SIZE) != hash) {
      bucket = (bucket + 1) & mask;
    }
    return bucket;
  }

  private int rowIn(int bucket) {
    return (int) buckets[bucket] - 1;
  }

  private void grow() {
    long[] old = buckets;
    buckets = new long[2 * old.length];
    for (long entry : old) {
      if (entry != 0) {
        int hash = (int) (entry >>> Integer.SIZE);
        int bucket = seek(hash, hash);
        while (buckets[bucket] != 0) {
          bucket = seek(bucket + 1, hash);
        }
        buckets[bucket] = entry;
      }
    }
  }

  private static int hash(byte[] key) {
    return hash(key[0], RowLayout.getLong(key, 1));
  }

  /** The low half, since a shard's points share their highest bits. */
  private static int hash(byte table, long point) {
    return (int) point + table;
  }
}
