package io.tickwell.server.raft.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.primitives.Bytes;
import io.tickwell.replica.ReplicaSettings;
import io.tickwell.replica.disk.DamageException;
import io.tickwell.replica.disk.RocksSettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A replica with entries 0 to 5 in three segments, the last of them open. */
class ReplicaFilesTest {
  private ReplicaSettings settings;
  private ReplicaFiles files;
  private Path closed;
  private Path open;

  @BeforeEach
  void writeLog(@TempDir Path storage) throws IOException {
    settings = new ReplicaSettings(new RocksSettings(storage.resolve("lib"), 1 << 20), 1 << 20);
    files = new ReplicaFiles(storage, new UUID(0, 0));
    Path current = Files.createDirectories(files.root().resolve("current"));
    Files.writeString(current.resolve("raft-meta"), "term=1\nvotedFor=n1\n");
    Files.write(current.resolve("log_0-1"), twoEntriesFrom(0));
    closed = Files.write(current.resolve("log_2-3"), twoEntriesFrom(2));
    open = Files.write(current.resolve("log_inprogress_4"), twoEntriesFrom(4));
  }

  @AfterEach
  void close() {
    settings.rocks().close();
  }

  @Test
  void aLogThatHasLostAppliedEntriesIsDamaged() throws IOException {
    files.noteApplied(4);
    files.repair(true, settings);
    Files.delete(open);

    assertThatThrownBy(() -> files.repair(true, settings))
        .isInstanceOf(DamageException.class)
        .hasMessageContaining("lost its end");
  }

  @Test
  void aBadLastEntryIsATornWriteUntilItHasBeenApplied() throws IOException {
    files.noteApplied(4);
    spoilLastEntry(open);
    files.repair(true, settings);
    assertThat(open).hasBinaryContent(Bytes.concat(Segments.HEADER, entry(4)));

    Files.write(open, twoEntriesFrom(4));
    files.noteApplied(5);
    byte[] spoilt = spoilLastEntry(open);
    assertThatThrownBy(() -> files.repair(true, settings)).isInstanceOf(DamageException.class);
    assertThat(open).hasBinaryContent(spoilt);
  }

  @Test
  void aDamagedWatermarkCondemnsNothing() throws IOException {
    files.noteApplied(5);
    Path mark = files.root().resolve("applied");
    byte[] bytes = Files.readAllBytes(mark);
    Arrays.fill(bytes, 1, Long.BYTES, (byte) 1);
    Files.write(mark, bytes);

    files.repair(true, settings);

    assertThat(open).hasBinaryContent(twoEntriesFrom(4));
  }

  @Test
  void inspectionComesRoundToEachClosedSegmentAndLeavesTheOpenOneAlone() throws IOException {
    spoilLastEntry(open);
    for (int i = 0; i < 4; i++) {
      files.inspectLog();
    }
    spoilLastEntry(closed);
    files.inspectLog();

    assertThatThrownBy(files::inspectLog)
        .isInstanceOf(DamageException.class)
        .hasMessageContaining(closed.toString());
  }

  private static byte[] spoilLastEntry(Path segment) throws IOException {
    byte[] bytes = Files.readAllBytes(segment);
    bytes[bytes.length - 10] ^= 1;
    Files.write(segment, bytes);
    return bytes;
  }

  private static byte[] twoEntriesFrom(long index) throws IOException {
    return Bytes.concat(Segments.HEADER, entry(index), entry(index + 1));
  }

  private static byte[] entry(long index) throws IOException {
    return Segments.record(index, new byte[20]);
  }
}
