package io.tickwell.replica.disk;

import com.google.protobuf.UnsafeByteOperations;
import io.tickwell.replica.memory.ByQueue;
import io.tickwell.replica.memory.LayeredRows;
import io.tickwell.replica.memory.RowList;
import io.tickwell.replica.memory.WriteLog;
import io.tickwell.replica.rows.IndexSlot;
import io.tickwell.replica.rows.Table;
import io.tickwell.stored.v1.LapseList;
import io.tickwell.stored.v1.Progress;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.longs.Long2ObjectAVLTreeMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import java.util.Comparator;
import java.util.Map;
import java.util.TreeMap;
import org.rocksdb.RocksDBException;

/** Writes a frozen layer out in the key order of the two column families. */
final class LayerSorter {
  private static final byte[] NO_VALUE = new byte[0];
  private static final long LAPSE_STEP_MILLIS = 10_000;
  private static final int KEYS_PER_LAPSE_LIST = 2048;

  private final WriteLog log;
  private final Progress progress;
  private final RowList beforeProgress;
  private final RowList afterProgress;
  private final ByQueue<RowList> moves;
  private final Long2ObjectMap<IntArrayList> lapsingByStep = new Long2ObjectAVLTreeMap<>();

  LayerSorter(LayeredRows.Frozen frozen) {
    log = frozen.layer().log();
    progress = frozen.progress();
    beforeProgress = new RowList(log);
    afterProgress = new RowList(log, frozen.layer().rows());
    moves = new ByQueue<>(log, RowList::new);
    log.forEachRow(this::gather);
  }

  void writeRows(SortedFile file) throws RocksDBException {
    writeRows(file, beforeProgress);
    file.write(RocksRows.progressKey(), progress.toByteArray());
    writeRows(file, afterProgress);
  }

  void writeIndex(SortedFile file) throws RocksDBException {
    writeLapseLists(file);
    Map<String, RowList> queues =
        new TreeMap<>(Comparator.comparingInt(String::length).thenComparing(name -> name));
    queues.putAll(moves.all());
    for (RowList moved : queues.values()) {
      moved.sort();
      moved.forEach(
          (slot, row) ->
              file.write(
                  IndexKeys.of(log.key(row), slot), slot == log.slot(row) ? NO_VALUE : null));
    }
  }

  /** Only a task's net move is written: one that came and went in this layer leaves no entry. */
  private void gather(int row) {
    byte table = log.table(row);
    if (!Table.isIndexOnly(table)) {
      (table < Table.PROGRESS.prefix() ? beforeProgress : afterProgress).add(table, row);
    }
    long from = log.olderSlot(row);
    long to = log.slot(row);
    if (from != to && IndexSlot.isIndexed(from)) {
      moves.of(row).add(from, row);
    }
    long keepUntil = log.keepUntil(row);
    // The entry of a row that had lapsed may have been swept since the leader read that row.
    if ((from != to || keepUntil > 0) && IndexSlot.isIndexed(to)) {
      moves.of(row).add(to, row);
    }
    if (keepUntil > 0) {
      lapsingByStep
          .computeIfAbsent(keepUntil / LAPSE_STEP_MILLIS + 1, unused -> new IntArrayList())
          .add(row);
    }
  }

  private void writeRows(SortedFile file, RowList rows) throws RocksDBException {
    rows.sort();
    rows.forEach(
        (table, row) -> {
          byte[] value = log.value(row);
          if (value != null || log.olderSlot(row) != IndexSlot.ABSENT) {
            file.write(log.key(row), value);
          }
        });
  }

  private void writeLapseLists(SortedFile file) throws RocksDBException {
    int part = 0;
    for (Long2ObjectMap.Entry<IntArrayList> step : lapsingByStep.long2ObjectEntrySet()) {
      IntArrayList rows = step.getValue();
      for (int from = 0; from < rows.size(); from += KEYS_PER_LAPSE_LIST) {
        LapseList.Builder list = LapseList.newBuilder();
        for (int i = from; i < Math.min(rows.size(), from + KEYS_PER_LAPSE_LIST); i++) {
          list.addKeys(UnsafeByteOperations.unsafeWrap(log.key(rows.getInt(i))));
          list.addSlots(log.slot(rows.getInt(i)));
        }
        file.write(
            IndexKeys.lapseList(step.getLongKey() * LAPSE_STEP_MILLIS, progress.getIndex(), part++),
            list.build().toByteArray());
      }
    }
  }
}
