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
      if (Table.isIndexOnly(table.prefix())) {
        continue;
      }
      boolean lapses = table == Table.TASKS || table == Table.ANSWERS || table == Table.TOMBSTONES;
      reader
          .table(table)
          .forEach(
              (key, value) -> {
                if (!lapses || !hasLapsed(value, progress)) {
                  rows.put(
                      table + " " + HexFormat.of().formatHex(key),
                      Hashing.sha256().hashBytes(value).toString());
                }
              });
    }
    for (byte[] queue : reader.table(Table.QUEUES).values()) {
      String name = Formats.parse(QueueRecord.parser(), queue).getName();
      for (IndexLane lane : IndexLane.values()) {
        IndexEntry from = IndexEntry.startOf(lane.slot(0));
        for (IndexEntry entry : reader.index(name, from, lane.end(), Integer.MAX_VALUE)) {
          byte[] key = Table.TASKS.key(entry.task());
          byte[] row = reader.get(key);
          if (row != null
              && !hasLapsed(row, progress)
              && isCurrent(
                  lane, IndexSlot.time(entry.slot()), Formats.parse(TaskRecord.parser(), row))) {
            rows.put(
                "index " + lane + " " + HexFormat.of().formatHex(key), Long.toString(entry.slot()));
          }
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

  private static boolean hasLapsed(byte[] row, Progress progress) {
    return Formats.hasLapsed(
        Formats.parse(Lapsing.parser(), row).getKeepUntil(), progress.getAge());
  }

  private static boolean isCurrent(IndexLane lane, long time, TaskRecord task) {
    boolean scheduled = task.getState() == Task.State.SCHEDULED;
    long due = task.getDueTime();
    return switch (lane) {
      case PENDING -> scheduled && time == Math.max(due, task.getRetryTime());
      case RETRYING -> scheduled && time == due && task.getRetryTime() > due;
      case EXPIRING ->
          scheduled && task.getExpireAfter() > 0 && time == due + task.getExpireAfter() + 1;
      case DEAD, DONE, CANCELLED, EXPIRED ->
          task.getState().name().equals(lane.name()) && time == due;
    };
  }
}
