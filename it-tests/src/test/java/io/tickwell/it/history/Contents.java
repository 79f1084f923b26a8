package io.tickwell.it.history;

import com.google.common.collect.Iterables;
import com.google.common.collect.Sets;
import com.google.common.hash.Hashing;
import com.google.protobuf.TextFormat;
import io.tickwell.replica.rows.Formats;
import io.tickwell.replica.rows.IndexEntry;
import io.tickwell.replica.rows.IndexLane;
import io.tickwell.replica.rows.IndexSlot;
import io.tickwell.replica.rows.RowReader;
import io.tickwell.replica.rows.Table;
import io.tickwell.stored.v1.Lapsing;
import io.tickwell.stored.v1.Progress;
import io.tickwell.stored.v1.QueueRecord;
import io.tickwell.stored.v1.TaskRecord;
import io.tickwell.v1.Task;
import java.util.EnumSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;

/** What all replicas of a group must agree on: a digest of each row, by a name for the row. */
public record Contents(SortedMap<String, String> rows) {
  private static final int SHOWN = 5;

  /**
   * Leaves out lapsed rows and outdated index entries, which each replica drops in its own time.
   */
  public static Contents of(RowReader reader, Progress progress) {
    SortedMap<String, String> rows = new TreeMap<>();
    rows.put("progress", TextFormat.printer().emittingSingleLine(true).printToString(progress));
    for (Table table : EnumSet.complementOf(EnumSet.of(Table.PROGRESS))) {
      boolean lapses = table == Table.TASKS || table == Table.ANSWERS;
      reader
          .table(table)
          .forEach(
              (key, value) -> {
                if (!lapses
                    || !Formats.hasLapsed(
                        Formats.parse(Lapsing.parser(), value).getKeepUntil(), progress.getAge())) {
                  rows.put(
                      table + " " + HexFormat.of().formatHex(key),
                      Hashing.sha256().hashBytes(value).toString());
                }
              });
    }
    for (byte[] queue : reader.table(Table.QUEUES).values()) {
      String name = Formats.parse(QueueRecord.parser(), queue).getName();
      IndexEntry from = IndexEntry.startOf(IndexSlot.pending(0));
      for (IndexEntry entry :
          reader.index(name, from, IndexLane.PENDING.end(), Integer.MAX_VALUE)) {
        byte[] key = Table.TASKS.key(entry.task());
        if (isCurrent(entry, reader.get(key))) {
          rows.put("index " + HexFormat.of().formatHex(key), Long.toString(entry.slot()));
        }
      }
    }
    return new Contents(rows);
  }

  public int size() {
    return rows.size();
  }

  /** Names the first rows that differ, if any do. */
  public Optional<String> difference(Contents other) {
    List<String> differing =
        Sets.union(rows.keySet(), other.rows.keySet()).stream()
            .filter(name -> !Objects.equals(rows.get(name), other.rows.get(name)))
            .map(name -> "%s is %s and %s".formatted(name, rows.get(name), other.rows.get(name)))
            .toList();
    return differing.isEmpty()
        ? Optional.empty()
        : Optional.of(differing.size() + " rows, such as " + Iterables.limit(differing, SHOWN));
  }

  private static boolean isCurrent(IndexEntry entry, byte[] row) {
    TaskRecord task =
        row == null ? TaskRecord.getDefaultInstance() : Formats.parse(TaskRecord.parser(), row);
    return task.getState() == Task.State.SCHEDULED
        && IndexSlot.time(entry.slot()) == Math.max(task.getDueTime(), task.getRetryTime());
  }
}
