package io.tickwell.replica;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.google.common.io.MoreFiles;
import com.google.protobuf.ByteString;
import com.google.protobuf.BytesValue;
import io.tickwell.protocol.TaskKey;
import io.tickwell.replica.disk.DamageException;
import io.tickwell.replica.disk.Directories;
import io.tickwell.replica.disk.RocksSettings;
import io.tickwell.replica.memory.LayeredRows;
import io.tickwell.replica.rows.EpochEndedException;
import io.tickwell.replica.rows.Formats;
import io.tickwell.replica.rows.IndexEntry;
import io.tickwell.replica.rows.IndexLane;
import io.tickwell.replica.rows.IndexSlot;
import io.tickwell.replica.rows.RowBatch;
import io.tickwell.replica.rows.RowReader;
import io.tickwell.replica.rows.Table;
import io.tickwell.stored.v1.LogEntry;
import io.tickwell.stored.v1.Progress;
import io.tickwell.stored.v1.TaskRecord;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

/** A store on real RocksDB, with layers so small that most entries end in a flush. */
class WriteBehindStoreTest {
  private static final List<String> QUEUES = List.of("a", "ab", "b");

  @Property(tries = 12, seed = "1")
  void readsAgreeWithAMapThroughFlushesAndRestarts(@ForAll long seed) throws Exception {
    Random random = new Random(seed);
    try (Fixture replica = new Fixture(1 + random.nextInt(6000))) {
      Map<TaskKey, Long> dueTimes = new HashMap<>();
      for (int entry = 0; entry < 40; entry++) {
        RowBatch batch = new RowBatch();
        for (int i = random.nextInt(20); i > 0; i--) {
          TaskKey key = TaskKey.of(QUEUES.get(random.nextInt(3)), "t" + random.nextInt(40));
          Long due = random.nextInt(4) == 0 ? null : 1L + random.nextInt(8);
          Long before = due == null ? dueTimes.remove(key) : dueTimes.put(key, due);
          batch.write(
              Table.TASKS.key(key),
              due == null ? null : TaskRecord.newBuilder().setDueTime(due).build(),
              before == null ? IndexSlot.ABSENT : IndexSlot.pending(before),
              due == null ? IndexSlot.NONE : IndexSlot.pending(due),
              0);
        }
        replica.append(batch, 0);
        if (random.nextInt(15) == 0) {
          replica.restart();
        }
        assertThat(dueTimes(replica.rows())).isEqualTo(dueTimes);
        for (String queue : QUEUES) {
          assertIndexed(replica.rows(), queue, dueTimes);
        }
      }
    }
  }

  /** So many that some share half of their point, and that layers take over each other's chunks. */
  @Test
  void aBurstIsPagedInOrderFromEveryLayer() throws Exception {
    try (Fixture replica = new Fixture(16 << 20)) {
      long slot = IndexSlot.pending(1);
      List<IndexEntry> expected = new ArrayList<>();
      while (expected.size() < 450_000) {
        RowBatch batch = new RowBatch();
        for (int i = 0; i < 5000; i++) {
          TaskKey key = TaskKey.of("a", "t" + expected.size());
          batch.write(
              Table.TASKS.key(key), TaskRecord.getDefaultInstance(), IndexSlot.ABSENT, slot, 0);
          expected.add(new IndexEntry(slot, key));
        }
        replica.append(batch, 0);
      }
      Collections.sort(expected);

      for (int from = 0; from < expected.size(); from += 30_000) {
        assertThat(replica.rows().index("a", expected.get(from), slot + 1, 30_000))
            .isEqualTo(expected.subList(from, from + 30_000));
      }
    }
  }

  @Test
  void anEntryThatDoesNotFollowTheLastIsSkipped() throws Exception {
    try (Fixture replica = new Fixture(1 << 20)) {
      LogEntry next = replica.entry(put("late", 0), 0);

      assertThat(replica.apply(next.toBuilder().setSequence(2).build())).isFalse();
      RowReader deposed = replica.rows().readerFor(next.getEpoch());
      replica.takeOver();
      assertThat(replica.apply(next)).isFalse();
      assertThat(replica.rows().table(Table.TASKS)).isEmpty();
      assertThatThrownBy(() -> deposed.table(Table.TASKS)).isInstanceOf(EpochEndedException.class);
    }
  }

  @Test
  void anEntryOfALaterFormatIsRefused() throws Exception {
    try (Fixture replica = new Fixture(1 << 20)) {
      LogEntry later =
          replica.entry(put("t", 0), 0).toBuilder().setFormat(Formats.VERSION + 1).build();

      assertThatThrownBy(() -> replica.apply(later)).hasMessageContaining("newer Tickwell");
    }
  }

  @Test
  void lapsedRowsLeaveTheDiskButOneThatCameBackStays() throws Exception {
    try (Fixture replica = new Fixture(1)) {
      replica.append(put("lapses", 5), 0);
      replica.append(put("returns", 5), 0);
      replica.append(put("returns", 0), 0);
      replica.append(put("later", 900_000), 0);
      replica.append(new RowBatch(), 60_000);

      await()
          .atMost(Duration.ofMinutes(1))
          .until(() -> !dueTimes(replica.rows()).containsKey(TaskKey.of("a", "lapses")));
      assertThat(dueTimes(replica.rows()))
          .containsOnlyKeys(TaskKey.of("a", "returns"), TaskKey.of("a", "later"));
      assertThat(
              replica
                  .rows()
                  .index("a", IndexEntry.startOf(IndexLane.DONE.slot(0)), IndexLane.DONE.end(), 9))
          .as("index entries go with their rows")
          .map(entry -> entry.task().id())
          .containsExactlyInAnyOrder("returns", "later");
    }
  }

  @Test
  void aCorruptRowIsDamageAndNotAnAbsentRow() throws Exception {
    try (Fixture replica = new Fixture(1)) {
      byte[] key = Table.CATALOG.key("row");
      byte[] noise = new byte[1 << 20];
      new Random(1).nextBytes(noise);
      RowBatch batch = new RowBatch();
      batch.put(key, BytesValue.of(ByteString.copyFrom(noise)));
      replica.append(batch, 0);
      replica.restart();
      Path table =
          Collections.max(
              MoreFiles.listFiles(replica.directory.resolve("rows")),
              Comparator.comparingLong(file -> file.toFile().length()));
      try (FileChannel file = FileChannel.open(table, StandardOpenOption.WRITE)) {
        file.write(ByteBuffer.allocate(8), noise.length / 2);
      }

      assertThatThrownBy(() -> replica.rows().get(key)).hasCauseInstanceOf(DamageException.class);
      assertThat(replica.directory.resolve(DamageException.MARKER)).exists();
    }
  }

  @Test
  void aSnapshotWithoutItsManifestIsDamaged() throws Exception {
    try (Fixture replica = new Fixture(1)) {
      replica.append(put("t", 0), 0);
      replica.restart();
      replica.store.close();
      try (Stream<Path> files = Files.walk(replica.directory.resolve("snapshots"))) {
        for (Path file : files.filter(path -> path.toString().contains("MANIFEST-")).toList()) {
          Files.delete(file);
        }
      }

      assertThatThrownBy(replica::open).isInstanceOf(DamageException.class);
    }
  }

  private static RowBatch put(String id, long keepUntil) {
    RowBatch batch = new RowBatch();
    TaskRecord record = TaskRecord.newBuilder().setKeepUntil(keepUntil).build();
    batch.write(
        Table.TASKS.key(TaskKey.of("a", id)),
        record,
        IndexSlot.NONE,
        IndexLane.DONE.slot(1),
        keepUntil);
    return batch;
  }

  private static Map<TaskKey, Long> dueTimes(RowReader rows) {
    Map<TaskKey, Long> found = new HashMap<>();
    rows.table(Table.TASKS)
        .forEach(
            (key, value) -> {
              assertThat(rows.get(key)).isEqualTo(value);
              found.put(Table.taskOf(key), Formats.parse(TaskRecord.parser(), value).getDueTime());
            });
    return found;
  }

  /**
   * Reads the index in small pages, as a leader does, dropping the entries that are out of date.
   */
  private static void assertIndexed(RowReader rows, String queue, Map<TaskKey, Long> dueTimes) {
    Set<IndexEntry> expected = new TreeSet<>();
    dueTimes.forEach(
        (key, due) -> {
          if (key.queue().equals(queue) && due < 7) {
            expected.add(new IndexEntry(IndexSlot.pending(due), key));
          }
        });
    List<IndexEntry> read = new ArrayList<>();
    IndexEntry from = IndexEntry.startOf(IndexSlot.pending(0));
    for (boolean more = true; more; ) {
      List<IndexEntry> page = rows.index(queue, from, IndexSlot.pending(7), 5);
      more = page.size() == 5;
      read.addAll(more ? page.subList(0, 4) : page);
      from = more ? page.get(4) : from;
    }
    assertThat(read).isSorted().doesNotHaveDuplicates().containsAll(expected);
    assertThat(read)
        .allMatch(entry -> entry.task().queue().equals(queue) && IndexSlot.time(entry.slot()) < 7);
  }

  /** A store with the log that Ratis would keep for it. */
  private static final class Fixture implements AutoCloseable {
    private final Path directory = Files.createTempDirectory("tickwell-store");
    private final RocksSettings rocks = new RocksSettings(directory.resolve("lib"), 1 << 20);
    private final List<LogEntry> log = new ArrayList<>();
    private final List<Throwable> failures = new CopyOnWriteArrayList<>();
    private final long layerBytes;
    private WriteBehindStore store;

    Fixture(long layerBytes) throws Exception {
      this.layerBytes = layerBytes;
      open();
      takeOver();
    }

    LayeredRows rows() {
      return store.rows();
    }

    void takeOver() throws InterruptedException {
      apply(LogEntry.newBuilder().setFormat(Formats.VERSION).build());
    }

    LogEntry entry(RowBatch batch, long age) {
      Progress progress = rows().progress();
      return LogEntry.newBuilder()
          .setFormat(Formats.VERSION)
          .setEpoch(progress.getEpoch())
          .setSequence(progress.getSequence() + 1)
          .setAge(age)
          .setWrites(batch.build())
          .build();
    }

    void append(RowBatch batch, long age) throws InterruptedException {
      assertThat(apply(entry(batch, age))).isTrue();
    }

    boolean apply(LogEntry entry) throws InterruptedException {
      log.add(entry);
      return store.apply(1, log.size(), entry);
    }

    void restart() throws Exception {
      store.close();
      open();
      for (int index = (int) rows().progress().getIndex(); index < log.size(); index++) {
        assertThat(store.apply(1, index + 1, log.get(index))).isTrue();
      }
    }

    @Override
    public void close() throws IOException {
      store.close();
      rocks.close();
      Directories.deleteTree(directory);
      assertThat(failures).isEmpty();
    }

    private void open() throws IOException {
      Snapshots snapshots = new Snapshots(directory.resolve("snapshots"));
      store =
          new WriteBehindStore(
              directory.resolve("rows"),
              snapshots,
              new ReplicaSettings(rocks, layerBytes),
              index -> {},
              failures::add);
    }
  }
}
