package io.tickwell.it.history;

import static org.assertj.core.api.Assertions.assertThat;

import io.tickwell.protocol.TaskKey;
import io.tickwell.replica.disk.RocksRows;
import io.tickwell.replica.disk.RocksSettings;
import io.tickwell.replica.memory.LayeredRows;
import io.tickwell.replica.rows.IndexLane;
import io.tickwell.replica.rows.IndexSlot;
import io.tickwell.replica.rows.RowBatch;
import io.tickwell.replica.rows.Table;
import io.tickwell.stored.v1.LogEntry;
import io.tickwell.stored.v1.QueueRecord;
import io.tickwell.stored.v1.TaskRecord;
import io.tickwell.v1.Task;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ContentsTest {
  private static final long AGE = 100;
  private static final TaskRecord WAITING =
      TaskRecord.newBuilder().setState(Task.State.SCHEDULED).setDueTime(5).build();
  private static final long SLOT = IndexSlot.pending(5);

  @TempDir Path directory;

  @Test
  void equalReplicasDoNotDiffer() throws IOException {
    assertThat(holding(WAITING, SLOT).difference(holding(WAITING, SLOT))).isEmpty();
  }

  @Test
  void aChangedOrMissingRowDiffers() throws IOException {
    Contents whole = holding(WAITING, SLOT);

    assertThat(whole.difference(holding(WAITING.toBuilder().setText("other").build(), SLOT)))
        .get()
        .asString()
        .contains("TASKS");
    assertThat(holding(null, IndexSlot.NONE).difference(whole)).get().asString().contains("TASKS");
  }

  @Test
  void aMissingIndexEntryDiffers() throws IOException {
    assertThat(holding(WAITING, SLOT).difference(holding(WAITING, IndexSlot.NONE)))
        .get()
        .asString()
        .startsWith("1 rows")
        .contains("index");
  }

  @Test
  void aDeadTaskThatIsMissingFromTheIndexDiffers() throws IOException {
    TaskRecord dead = WAITING.toBuilder().setState(Task.State.DEAD).build();

    assertThat(holding(dead, IndexLane.DEAD.slot(5)).difference(holding(dead, IndexSlot.NONE)))
        .get()
        .asString()
        .contains("index DEAD");
  }

  @Test
  void aRowCountsUntilItLapses() throws IOException {
    Contents swept = holding(null, IndexSlot.NONE);
    TaskRecord.Builder done = TaskRecord.newBuilder().setState(Task.State.DONE);

    assertThat(swept.difference(holding(done.setKeepUntil(AGE).build(), IndexSlot.NONE))).isEmpty();
    assertThat(swept.difference(holding(done.setKeepUntil(AGE + 1).build(), IndexSlot.NONE)))
        .isPresent();
  }

  private Contents holding(TaskRecord task, long slot) throws IOException {
    RowBatch batch = new RowBatch();
    batch.put(Table.QUEUES.key("queue"), QueueRecord.newBuilder().setName("queue").build());
    batch.write(Table.TASKS.key(TaskKey.of("queue", "task")), task, IndexSlot.NONE, slot, 0);
    try (RocksSettings settings = new RocksSettings(directory.resolve("lib"), 1 << 20);
        RocksRows disk = new RocksRows(directory.resolve("rows"), settings)) {
      LayeredRows rows = new LayeredRows(disk, disk.progress());
      rows.apply(1, 1, LogEntry.getDefaultInstance());
      rows.apply(
          1,
          2,
          LogEntry.newBuilder()
              .setEpoch(1)
              .setSequence(1)
              .setAge(AGE)
              .setWrites(batch.build())
              .build());
      return Contents.of(rows, rows.progress());
    }
  }
}
