package io.tickwell.server.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import io.tickwell.stored.v1.ClusterMap.Member;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class DataDirectoryTest {
  private static final List<Member> FOUNDERS =
      List.of(Member.newBuilder().setId("n1").setAddress("127.0.0.1:7700").build());

  @Test
  void aRecordThatIsMissingOrHasAnyWrongByteIsRefused(@TempDir Path root) throws IOException {
    try (DataDirectory data = DataDirectory.open(root, "n1", FOUNDERS)) {
      data.update(record -> record.setSettled(true));
    }
    Path record = root.resolve("node");
    byte[] whole = Files.readAllBytes(record);

    for (int at = 0; at < whole.length; at++) {
      byte[] flipped = whole.clone();
      flipped[at] ^= 1;
      Files.write(record, flipped);
      assertRefused(root);
    }
    Files.delete(record);
    assertRefused(root);

    Files.write(record, whole);
    try (DataDirectory data = DataDirectory.open(root, "n1", FOUNDERS)) {
      assertThat(data.record().getSettled()).isTrue();
    }
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void aFullDiskIsNamed(@TempDir Path root) throws IOException {
    Path next = Files.createSymbolicLink(root.resolve("node.next"), Path.of("/dev/full"));

    try (DataDirectory data = DataDirectory.open(root, "n1", FOUNDERS)) {
      assertThatIOException()
          .isThrownBy(() -> data.update(record -> record))
          .withMessageContaining(root + " cannot be written");
    }
    Files.delete(next);
  }

  private static void assertRefused(Path root) {
    assertThatIOException()
        .isThrownBy(() -> DataDirectory.open(root, "n1", FOUNDERS).close())
        .withMessageContaining("'node' is missing or damaged");
  }
}
