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
import it.unimi.dsi.fastutil.ints.IntArrays;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.rocksdb.RocksDBException;

/** Writes a frozen layer out in the key order of the two column families. */
final class LayerSorter {
  private static final byte[] NO_VALUE = new byte[0];
  private static final long LAPSE_STEP_MILLIS = 10_000;
  private static final int KEYS_PER_LAPSE_LIST = 2048;

  private final MemoryLayer layer;
  private final Progress progress;

  LayerSorter(LayeredRows.Frozen frozen) {
    layer = frozen.layer();
    progress = frozen.progress();
  }

  void writeRows(SortedFile file) throws RocksDBException {
    int[] rows = IntStream.range(0, layer.rows()).toArray();
    IntArrays.quickSort(rows, layer::compareKeys);
    boolean progressWritten = false;
    for (int row : rows) {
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
    Map<String, IntArrayList> queues =
        new TreeMap<>(Comparator.comparingInt(String::length).thenComparing(name -> name));
    queues.putAll(layer.taskRowsByQueue());
    for (IntArrayList rows : queues.values()) {
      writeMoves(file, rows);
    }
  }

  /** Only a task's net move is written: one that came and went in this layer leaves no entry. */
  private void writeMoves(SortedFile file, IntArrayList rows) throws RocksDBException {
    // A row number stands for the new entry, and its complement for the old one.
    IntArrayList moves = new IntArrayList(rows.size());
    for (int i = 0; i < rows.size(); i++) {
      int row = rows.getInt(i);
      if (layer.slot(row) != layer.olderSlot(row)) {
        if (IndexSlot.isIndexed(layer.slot(row))) {
          moves.add(row);
        }
        if (IndexSlot.isIndexed(layer.olderSlot(row))) {
          moves.add(~row);
        }
      }
    }
    moves.unstableSort(
        (a, b) -> {
          int bySlot = Long.compare(slotOf(a), slotOf(b));
          return bySlot != 0 ? bySlot : layer.compareKeys(rowOf(a), rowOf(b));
        });
    for (int i = 0; i < moves.size(); i++) {
      int move = moves.getInt(i);
      file.write(IndexKeys.of(layer.key(rowOf(move)), slotOf(move)), move < 0 ? null : NO_VALUE);
    }
  }

  private static int rowOf(int move) {
    return move < 0 ? ~move : move;
  }

  private long slotOf(int move) {
    return move < 0 ? layer.olderSlot(~move) : layer.slot(move);
  }

  private void writeLapseLists(SortedFile file) throws RocksDBException {
    Map<Long, List<ByteString>> keysByAge = new TreeMap<>();
    for (int row = 0; row < layer.rows(); row++) {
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
