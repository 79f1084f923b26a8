package io.tickwell.replica.memory;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.tickwell.replica.rows.IndexEntry;
import io.tickwell.replica.rows.RowReader;
import io.tickwell.replica.rows.Table;
import io.tickwell.stored.v1.RowWrites;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntHeapPriorityQueue;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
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
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);
  private static final int BYTES_PER_ROW = 56;

  /** Charged for each entry, so that a run of empty ones still ends in a flush and a log purge. */
  private static final int BYTES_PER_ENTRY = 256;

  private byte[] data = new byte[4096];
  private int dataSize;
  private int entries;
  private int rows;

  /** Open addressing: a row number plus one, or zero. */
  private int[] buckets = new int[128];

  private int[] offset = new int[64];
  private int[] keyLength = new int[64];
  private int[] valueLength = new int[64];

  /** The key's first eight bytes, which nearly always settle a comparison. */
  private long[] keyPrefix = new long[64];

  /** The slot that older layers and the disk give the row. */
  private long[] olderSlot = new long[64];

  private long[] slot = new long[64];
  private long[] keepUntil = new long[64];
  private final Map<String, IntArrayList> taskRowsByQueue = new HashMap<>();
  private IntArrayList lastQueueRows = new IntArrayList();

  void apply(RowWrites writes) {
    entries++;
    int position = dataSize;
    dataSize += writes.getData().size();
    if (dataSize > data.length) {
      data = Arrays.copyOf(data, Math.max(dataSize, data.length + data.length / 2));
    }
    writes.getData().copyTo(data, position);
    for (int i = 0; i < writes.getKeyLengthCount(); i++) {
      int length = writes.getKeyLength(i);
      int bucket = bucketOf(data, position, length);
      int row = buckets[bucket] - 1;
      if (row < 0) {
        row = addRow(bucket, position, length, writes.getOldSlot(i));
      }
      offset[row] = position;
      valueLength[row] = writes.getValueLength(i);
      slot[row] = writes.getNewSlot(i);
      keepUntil[row] = writes.getKeepUntil(i);
      position += length + Math.max(0, valueLength[row]);
    }
  }

  long bytes() {
    return dataSize + (long) rows * BYTES_PER_ROW + (long) entries * BYTES_PER_ENTRY;
  }

  /** The key's row, or -1. */
  int find(byte[] key) {
    return buckets[bucketOf(key, 0, key.length)] - 1;
  }

  public int rows() {
    return rows;
  }

  public byte[] key(int row) {
    return Arrays.copyOfRange(data, offset[row], offset[row] + keyLength[row]);
  }

  /** Null if the row is deleted. */
  public byte @Nullable [] value(int row) {
    int start = offset[row] + keyLength[row];
    return valueLength[row] < 0 ? null : Arrays.copyOfRange(data, start, start + valueLength[row]);
  }

  public long olderSlot(int row) {
    return olderSlot[row];
  }

  public long slot(int row) {
    return slot[row];
  }

  public long keepUntil(int row) {
    return keepUntil[row];
  }

  public Map<String, IntArrayList> taskRowsByQueue() {
    return taskRowsByQueue;
  }

  public int compareKeys(int a, int b) {
    int byPrefix = Long.compareUnsigned(keyPrefix[a], keyPrefix[b]);
    return byPrefix != 0
        ? byPrefix
        : Arrays.compareUnsigned(
            data, offset[a], offset[a] + keyLength[a], data, offset[b], offset[b] + keyLength[b]);
  }

  /** Brings a table read from older layers up to date. */
  void overlay(Table table, Map<byte[], byte[]> older) {
    for (int row = 0; row < rows; row++) {
      if (data[offset[row]] == table.prefix()) {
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
      if (slot[row] < endSlot
          && (slot[row] > from.slot() || (slot[row] == from.slot() && !isBefore(row, fromKey)))) {
        found.add(row);
      }
    }
    // A heap costs linear time to build, and only the first page is wanted in order.
    IntHeapPriorityQueue heap =
        new IntHeapPriorityQueue(
            found.elements(),
            found.size(),
            (a, b) -> slot[a] != slot[b] ? Long.compare(slot[a], slot[b]) : compareKeys(a, b));
    List<IndexEntry> page = new ArrayList<>();
    while (page.size() < limit && !heap.isEmpty()) {
      int row = heap.dequeueInt();
      page.add(new IndexEntry(slot[row], Table.taskOf(key(row))));
    }
    return page;
  }

  private boolean isBefore(int row, byte[] key) {
    int start = offset[row];
    return Arrays.compareUnsigned(data, start, start + keyLength[row], key, 0, key.length) < 0;
  }

  /** The bucket that holds the key, or the empty one where it belongs. */
  private int bucketOf(byte[] bytes, int start, int length) {
    long prefix = (long) LONGS.get(bytes, start);
    int mask = buckets.length - 1;
    for (int bucket = hash(prefix) & mask; ; bucket = (bucket + 1) & mask) {
      int row = buckets[bucket] - 1;
      if (row < 0
          || (keyPrefix[row] == prefix
              && Arrays.equals(
                  data, offset[row], offset[row] + keyLength[row], bytes, start, start + length))) {
        return bucket;
      }
    }
  }

  private static int hash(long prefix) {
    return Long.hashCode(prefix);
  }

  private int addRow(int bucket, int position, int length, long older) {
    int row = rows++;
    buckets[bucket] = rows;
    keyPrefix[row] = (long) LONGS.get(data, position);
    offset[row] = position;
    keyLength[row] = length;
    olderSlot[row] = older;
    if (data[position] == Table.TASKS.prefix()) {
      queueRowsOf(position + Table.NAME_OFFSET).add(row);
    }
    if (rows == offset.length) {
      grow();
    }
    return row;
  }

  /** Runs of tasks share a queue, so the last one found is tried before making a string. */
  private IntArrayList queueRowsOf(int name) {
    int length = Byte.toUnsignedInt(data[name]);
    if (!lastQueueRows.isEmpty()) {
      int last = offset[lastQueueRows.getInt(0)] + Table.NAME_OFFSET;
      if (data[last] == data[name]
          && Arrays.equals(data, last + 1, last + 1 + length, data, name + 1, name + 1 + length)) {
        return lastQueueRows;
      }
    }
    String queue = new String(data, name + 1, length, US_ASCII);
    lastQueueRows = taskRowsByQueue.computeIfAbsent(queue, unused -> new IntArrayList());
    return lastQueueRows;
  }

  private void grow() {
    int capacity = rows * 2;
    offset = Arrays.copyOf(offset, capacity);
    keyLength = Arrays.copyOf(keyLength, capacity);
    valueLength = Arrays.copyOf(valueLength, capacity);
    keyPrefix = Arrays.copyOf(keyPrefix, capacity);
    olderSlot = Arrays.copyOf(olderSlot, capacity);
    slot = Arrays.copyOf(slot, capacity);
    keepUntil = Arrays.copyOf(keepUntil, capacity);
    buckets = new int[capacity * 2];
    int mask = buckets.length - 1;
    for (int row = 0; row < rows; row++) {
      int bucket = hash(keyPrefix[row]) & mask;
      while (buckets[bucket] != 0) {
        bucket = (bucket + 1) & mask;
      }
      buckets[bucket] = row + 1;
    }
  }
}
