package io.tickwell.replica.disk;

import com.google.common.collect.Lists;
import com.google.protobuf.ByteString;
import io.tickwell.replica.memory.LayeredRows;
import io.tickwell.replica.memory.MemoryLayer;
import io.tickwell.replica.rows.IndexSlot;
import io.tickwell.replica.rows.Table;
import io.tickwell.stored.v1.LapseList;
import io.tickwell.stored.v1.Progress;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import it.unimi.dsi.fastutil.longs.LongArrays;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.rocksdb.RocksDBException;

/** Writes a frozen layer out in the key order of the two column families. */
final class LayerSorter {
  private static final byte[] NO_VALUE = new byte[0];
  private static final long LAPSE_STEP_MILLIS = 10_000;
  private static final int KEYS_PER_LAPSE_LIST = 2048;

  private final MemoryLayer layer;
  private final Progress progress;
  private final int[] rowsInOrder;

  LayerSorter(LayeredRows.Frozen frozen) {
    layer = frozen.layer();
    progress = frozen.progress();
    rowsInOrder = layer.rowsInKeyOrder();
  }

  void writeRows(SortedFile file) throws RocksDBException {
    boolean progressWritten = false;
    for (int i = 0; i < rowsInOrder.length; i++) {
      int row = rowAt(rowsInOrder, i);
      byte[] key = layer.key(row);
      if (!progressWritten && key[0] > Table.PROGRESS.prefix()) {
        file.write(RocksRows.progressKey(), progress.toByteArray());
        progressWritten = true;
      }
      byte[] value = layer.value(row);
      if (value != null || layer.olderSlot(row) != IndexSlot.ABSENT) {
        file.write(key, value);
      }
    }
    if (!progressWritten) {
      file.write(RocksRows.progressKey(), progress.toByteArray());
    }
  }

  void writeIndex(SortedFile file) throws RocksDBException {
    writeLapseLists(file);
    int[] rank = new int[rowsInOrder.length];
    for (int i = 0; i < rank.length; i++) {
      rank[rowsInOrder[i]] = i;
    }
    Map<String, IntArrayList> queues =
        new TreeMap<>(Comparator.comparingInt(String::length).thenComparing(name -> name));
    queues.putAll(layer.taskRowsByQueue());
    for (IntArrayList rows : queues.values()) {
      writeMoves(file, rows, rank);
    }
  }

  /** Only a task's net move is written: one that came and went in this layer leaves no entry. */
  private void writeMoves(SortedFile file, IntArrayList rows, int[] rank) throws RocksDBException {
    LongArrayList slots = new LongArrayList(rows.size());
    LongArrayList ranks = new LongArrayList(rows.size());
    for (int i = 0; i < rows.size(); i++) {
      int row = rows.getInt(i);
      long from = layer.olderSlot(row);
      long to = layer.slot(row);
      if (from != to && IndexSlot.isIndexed(from)) {
        slots.add(from);
        ranks.add(rank[row]);
      }
      if (from != to && IndexSlot.isIndexed(to)) {
        slots.add(to);
        ranks.add(rank[row]);
      }
    }
    LongArrays.radixSort(slots.elements(), ranks.elements(), 0, slots.size());
    int[] moved = new int[slots.size()];
    Arrays.setAll(moved, i -> rowsInOrder[(int) ranks.getLong(i)]);
    for (int i = 0; i < moved.length; i++) {
      int row = rowAt(moved, i);
      long slot = slots.getLong(i);
      file.write(IndexKeys.of(layer.key(row), slot), slot == layer.slot(row) ? NO_VALUE : null);
    }
  }

  private int rowAt(int[] order, int index) {
    if (index % MemoryLayer.PREFETCH_ROWS == 0) {
      layer.prefetch(order, index);
    }
    return order[index];
  }

  private void writeLapseLists(SortedFile file) throws RocksDBException {
    Map<Long, List<ByteString>> keysByAge = new TreeMap<>();
    for (int row = 0; row < rowsInOrder.length; row++) {
      if (layer.keepUntil(row) > 0) {
        long age = (layer.keepUntil(row) / LAPSE_STEP_MILLIS + 1) * LAPSE_STEP_MILLIS;
        keysByAge
            .computeIfAbsent(age, unused -> new ArrayList<>())
            .add(ByteString.copyFrom(layer.key(row)));
      }
    }
    int part = 0;
    for (Map.Entry<Long, List<ByteString>> group : keysByAge.entrySet()) {
      for (List<ByteString> keys : Lists.partition(group.getValue(), KEYS_PER_LAPSE_LIST)) {
        file.write(
            IndexKeys.lapseList(group.getKey(), progress.getIndex(), part++),
            LapseList.newBuilder().addAllKeys(keys).build().toByteArray());
      }
    }
  }
}
