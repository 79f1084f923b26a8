package io.tickwell.replica.memory;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.google.common.math.IntMath;
import com.google.common.primitives.Longs;
import io.tickwell.replica.rows.IndexEntry;
import io.tickwell.replica.rows.RowReader;
import io.tickwell.replica.rows.Table;
import io.tickwell.stored.v1.RowWrites;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntArrays;
import it.unimi.dsi.fastutil.ints.IntHeapPriorityQueue;
import it.unimi.dsi.fastutil.longs.LongArrays;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The latest write to each row since the last flush. It lives in a few flat arrays, so the garbage
 * collector has no object per task to copy. Rows are numbered in order of first write.
 *
 * <p>Not thread-safe. Once frozen it is only read.
 */
public final class MemoryLayer {
  public static final int PREFETCH_ROWS = 64;

  // A row's fields are side by side, so that visiting rows out of order misses the cache once each.
  /** The key's first eight bytes, which nearly always settle a comparison. */
  private static final int PREFIX = 0;

  /** Where in the data the key starts, above the key's length. The value follows the key. */
  private static final int KEY = 1;

  private static final int VALUE_LENGTH = 2;

  /** The slot that older layers and the disk give the row. */
  private static final int OLDER_SLOT = 3;

  private static final int SLOT = 4;
  private static final int KEEP_UNTIL = 5;
  private static final int FIELDS = 6;

  private static final int BYTES_PER_ROW = FIELDS * Long.BYTES + 3 * Integer.BYTES;

  /** Charged for each entry, so that a run of empty ones still ends in a flush and a log purge. */
  private static final int BYTES_PER_ENTRY = 256;

  private final Map<String, IntArrayList> taskRowsByQueue = new HashMap<>();
  private IntArrayList lastQueueRows = new IntArrayList();
  private byte[] data;
  private long[] fields;

  /** Open addressing: a row number plus one, or zero. */
  private int[] buckets;

  private int dataSize;
  private int entries;
  private long obsoleteBytes;
  private int rows;

  /** Keeps the compiler from dropping reads that are made only for the cache's sake. */
  @SuppressWarnings("unused")
  private long prefetched;

  MemoryLayer() {
    this(4096, 64);
  }

  private MemoryLayer(int dataBytes, int rowCapacity) {
    data = new byte[dataBytes];
    fields = new long[rowCapacity * FIELDS];
    buckets = new int[IntMath.ceilingPowerOfTwo(2 * rowCapacity)];
  }

  /** An empty layer with room for a little more than this one holds, which spares it growing. */
  MemoryLayer successor() {
    return new MemoryLayer(dataSize + dataSize / 16, 64 + rows + rows / 16);
  }

  void apply(RowWrites writes) {
    entries++;
    int position = dataSize;
    dataSize += writes.getData().size();
    if (dataSize > data.length) {
      data = Arrays.copyOf(data, Math.max(dataSize, data.length + data.length / 2));
    }
    writes.getData().copyTo(data, position);
    prefetchBuckets(writes, position);
    for (int i = 0; i < writes.getKeyLengthCount(); i++) {
      int keyLength = writes.getKeyLength(i);
      int valueLength = writes.getValueLength(i);
      int bucket = bucketOf(data, position, keyLength);
      int row = buckets[bucket] - 1;
      if (row < 0) {
        row = addRow(bucket, position, writes.getOldSlot(i));
        obsoleteBytes += writes.getOldLength(i);
      }
      fields[row * FIELDS + KEY] = (long) position << Integer.SIZE | keyLength;
      fields[row * FIELDS + VALUE_LENGTH] = valueLength;
      fields[row * FIELDS + SLOT] = writes.getNewSlot(i);
      fields[row * FIELDS + KEEP_UNTIL] = writes.getKeepUntil(i);
      position += keyLength + Math.max(0, valueLength);
    }
  }

  long bytes() {
    return dataSize + (long) rows * BYTES_PER_ROW + (long) entries * BYTES_PER_ENTRY;
  }

  /** The size of the values beneath this layer that it replaces. */
  public long obsoleteBytes() {
    return obsoleteBytes;
  }

  /** The key's row, or -1. */
  int find(byte[] key) {
    return buckets[bucketOf(key, 0, key.length)] - 1;
  }

  public byte[] key(int row) {
    return Arrays.copyOfRange(data, keyStart(row), keyEnd(row));
  }

  /** Null if the row is deleted. */
  public byte @Nullable [] value(int row) {
    int length = (int) fields[row * FIELDS + VALUE_LENGTH];
    return length < 0 ? null : Arrays.copyOfRange(data, keyEnd(row), keyEnd(row) + length);
  }

  public long olderSlot(int row) {
    return fields[row * FIELDS + OLDER_SLOT];
  }

  public long slot(int row) {
    return fields[row * FIELDS + SLOT];
  }

  public long keepUntil(int row) {
    return fields[row * FIELDS + KEEP_UNTIL];
  }

  public Map<String, IntArrayList> taskRowsByQueue() {
    return taskRowsByQueue;
  }

  /**
   * Brings a few rows into the processor's cache. A loop that does nothing else waits for all their
   * misses at once, where reading each in its turn would wait for them one by one.
   */
  public void prefetch(int[] order, int from) {
    int end = Math.min(order.length, from + PREFETCH_ROWS);
    long sum = 0;
    for (int i = from; i < end; i++) {
      sum += fields[order[i] * FIELDS + KEY] + fields[order[i] * FIELDS + SLOT];
    }
    for (int i = from; i < end; i++) {
      int start = keyStart(order[i]);
      sum +=
          data[start]
              + data[Math.min(start + 64, dataSize - 1)]
              + data[Math.min(start + 128, dataSize - 1)];
    }
    prefetched = sum;
  }

  public int[] rowsInKeyOrder() {
    // Sorts plain numbers: as much of the prefix as fits above the row. Few then need comparing.
    long rowMask = IntMath.ceilingPowerOfTwo(rows + 1) - 1L;
    long[] packed = new long[rows];
    for (int row = 0; row < rows; row++) {
      packed[row] = (prefix(row) & ~rowMask) | row;
    }
    LongArrays.radixSort(packed);
    int[] order = new int[rows];
    for (int start = 0, end = 0; start < rows; start = end) {
      for (; end < rows && ((packed[end] ^ packed[start]) & ~rowMask) == 0; end++) {
        order[end] = (int) (packed[end] & rowMask);
      }
      if (end - start > 1) {
        IntArrays.quickSort(order, start, end, this::compareKeys);
      }
    }
    return order;
  }

  /** Brings a table read from older layers up to date. */
  void overlay(Table table, Map<byte[], byte[]> older) {
    for (int row = 0; row < rows; row++) {
      if (prefix(row) >>> (Long.SIZE - Byte.SIZE) == table.prefix()) {
        byte[] value = value(row);
        if (value == null) {
          older.remove(key(row));
        } else {
          older.put(key(row), value);
        }
      }
    }
  }

  /** As {@link RowReader#index}, over this layer alone. */
  List<IndexEntry> index(String queue, IndexEntry from, long endSlot, int limit) {
    IntArrayList queueRows = taskRowsByQueue.get(queue);
    if (queueRows == null) {
      return List.of();
    }
    byte[] fromKey = from.task() == null ? new byte[0] : Table.TASKS.key(from.task());
    IntArrayList found = new IntArrayList();
    for (int i = 0; i < queueRows.size(); i++) {
      int row = queueRows.getInt(i);
      long slot = slot(row);
      if (slot < endSlot
          && (slot > from.slot() || (slot == from.slot() && !isBefore(row, fromKey)))) {
        found.add(row);
      }
    }
    // A heap costs linear time to build, and only the first page is wanted in order.
    IntHeapPriorityQueue heap =
        new IntHeapPriorityQueue(
            found.elements(),
            found.size(),
            (a, b) -> slot(a) != slot(b) ? Long.compare(slot(a), slot(b)) : compareKeys(a, b));
    List<IndexEntry> page = new ArrayList<>();
    while (page.size() < limit && !heap.isEmpty()) {
      int row = heap.dequeueInt();
      page.add(new IndexEntry(slot(row), Table.taskOf(key(row))));
    }
    return page;
  }

  private void prefetchBuckets(RowWrites writes, int start) {
    long sum = 0;
    for (int i = 0, position = start; i < writes.getKeyLengthCount(); i++) {
      int row = buckets[Long.hashCode(prefixAt(data, position)) & (buckets.length - 1)];
      sum += prefix(Math.max(0, row - 1));
      position += writes.getKeyLength(i) + Math.max(0, writes.getValueLength(i));
    }
    prefetched = sum;
  }

  private long prefix(int row) {
    return fields[row * FIELDS + PREFIX];
  }

  private int keyStart(int row) {
    return (int) (fields[row * FIELDS + KEY] >>> Integer.SIZE);
  }

  private int keyEnd(int row) {
    return keyStart(row) + (int) fields[row * FIELDS + KEY];
  }

  private int compareKeys(int a, int b) {
    int byPrefix = Long.compareUnsigned(prefix(a), prefix(b));
    return byPrefix != 0
        ? byPrefix
        : Arrays.compareUnsigned(data, keyStart(a), keyEnd(a), data, keyStart(b), keyEnd(b));
  }

  private boolean isBefore(int row, byte[] key) {
    return Arrays.compareUnsigned(data, keyStart(row), keyEnd(row), key, 0, key.length) < 0;
  }

  /** The bucket that holds the key, or the empty one where it belongs. */
  private int bucketOf(byte[] bytes, int start, int length) {
    long prefix = prefixAt(bytes, start);
    int mask = buckets.length - 1;
    for (int bucket = Long.hashCode(prefix) & mask; ; bucket = (bucket + 1) & mask) {
      int row = buckets[bucket] - 1;
      if (row < 0
          || (prefix(row) == prefix
              && Arrays.equals(data, keyStart(row), keyEnd(row), bytes, start, start + length))) {
        return bucket;
      }
    }
  }

  private static long prefixAt(byte[] b, int at) {
    return Longs.fromBytes(
        b[at], b[at + 1], b[at + 2], b[at + 3], b[at + 4], b[at + 5], b[at + 6], b[at + 7]);
  }

  private int addRow(int bucket, int position, long olderSlot) {
    int row = rows++;
    buckets[bucket] = rows;
    fields[row * FIELDS + PREFIX] = prefixAt(data, position);
    fields[row * FIELDS + OLDER_SLOT] = olderSlot;
    if (data[position] == Table.TASKS.prefix()) {
      queueRowsOf(position + Table.NAME_OFFSET).add(row);
    }
    if (rows * FIELDS == fields.length) {
      fields = Arrays.copyOf(fields, 2 * fields.length);
    }
    if (2 * rows > buckets.length) {
      rehash();
    }
    return row;
  }

  /** Runs of tasks share a queue, so the last one found is tried before making a string. */
  private IntArrayList queueRowsOf(int name) {
    int length = Byte.toUnsignedInt(data[name]);
    if (!lastQueueRows.isEmpty()) {
      int last = keyStart(lastQueueRows.getInt(0)) + Table.NAME_OFFSET;
      if (data[last] == data[name]
          && Arrays.equals(data, last + 1, last + 1 + length, data, name + 1, name + 1 + length)) {
        return lastQueueRows;
      }
    }
    String queue = new String(data, name + 1, length, US_ASCII);
    lastQueueRows = taskRowsByQueue.computeIfAbsent(queue, unused -> new IntArrayList());
    return lastQueueRows;
  }

  private void rehash() {
    buckets = new int[2 * buckets.length];
    int mask = buckets.length - 1;
    for (int row = 0; row < rows; row++) {
      int bucket = Long.hashCode(prefix(row)) & mask;
      while (buckets[bucket] != 0) {
        bucket = (bucket + 1) & mask;
      }
      buckets[bucket] = row + 1;
    }
  }
}
