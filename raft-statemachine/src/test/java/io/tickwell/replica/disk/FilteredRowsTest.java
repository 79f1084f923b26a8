package io.tickwell.replica.disk;

import static org.assertj.core.api.Assertions.assertThat;

import io.tickwell.protocol.TaskKey;
import io.tickwell.replica.memory.LayeredRows;
import io.tickwell.replica.rows.RowBatch;
import io.tickwell.replica.rows.Table;
import io.tickwell.stored.v1.LogEntry;
import io.tickwell.stored.v1.Progress;
import io.tickwell.stored.v1.TaskRecord;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FilteredRowsTest {
  private static final int LAYER_ROWS = 15_000;

  private LayeredRows rows;
  private FilteredRows filtered;
  private int written;

  @Test
  void losesNoRowWrittenBeforeDuringOrAfterTheMakingOfAFilter(@TempDir Path directory)
      throws IOException {
    try (RocksSettings settings = new RocksSettings(directory.resolve("lib"), 1 << 20);
        RocksRows database = new RocksRows(directory.resolve("rows"), settings)) {
      filtered = new FilteredRows(database, 1 << 20);
      rows = new LayeredRows(filtered, Progress.getDefaultInstance());
      rows.apply(1, 1, LogEntry.getDefaultInstance());
      flushMore();
      flushMore();
      assertThat(filtered.improve()).as("a filter that nobody needs").isFalse();

      List<byte[]> absent = keys(1_000_000, 1_010_000);
      assertThat(rows.get(absent)).containsOnlyNulls();
      assertThat(filtered.improve()).isTrue();
      do {
        flushMore();
      } while (filtered.improve());
      flushMore();

      assertThat(rows.get(keys(0, written))).doesNotContainNull();
      database.close();
      assertThat(rows.get(absent.subList(0, 10)))
          .as("answers without the database")
          .containsOnlyNulls();
    }
  }

  private void flushMore() {
    RowBatch batch = new RowBatch();
    keys(written, written + LAYER_ROWS)
        .forEach(key -> batch.put(key, TaskRecord.getDefaultInstance()));
    written += LAYER_ROWS;
    Progress last = rows.progress();
    rows.apply(
        1,
        last.getIndex() + 1,
        LogEntry.newBuilder()
            .setEpoch(1)
            .setSequence(last.getSequence() + 1)
            .setWrites(batch.build())
            .build());
    filtered.write(rows.freeze());
    rows.dropFrozen();
  }

  private static List<byte[]> keys(int from, int to) {
    return IntStream.range(from, to)
        .mapToObj(i -> Table.TASKS.key(TaskKey.of("q", "t" + i)))
        .toList();
  }
}
