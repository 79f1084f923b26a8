package io.tickwell.it.disk;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import com.google.common.collect.Streams;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import io.tickwell.server.raft.storage.SegmentScan;
import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Reads and damages a node's data directory. Damage it only while the node is down. */
record NodeFiles(Path data) {
  /** One byte to invert. Doing it again puts it right. */
  record Flip(Path file, int position) {
    void apply() {
      assertDoesNotThrow(
          () -> overwrite(file, position, new byte[] {(byte) ~Files.readAllBytes(file)[position]}));
    }
  }

  /** Leaves half a record at the end of each open log, as a power cut in mid-write does. */
  void tearLogTails() throws IOException {
    List<Path> logs = named("log_inprogress_.*");
    assertThat(logs).isNotEmpty();
    for (Path log : logs) {
      byte[] bytes = Files.readAllBytes(log);
      int end = SegmentScan.of(bytes).end();
      // A length of 100, the start of an entry, and then nothing.
      byte[] torn = {100, 0x08, 0x01, 0x10, 0x7f, 0x1a, 0x20, 'c', 'u', 't'};
      overwrite(log, end, torn);
    }
  }

  /** How many groups have this text in their logs. */
  long groupsThatLogged(String text) {
    return named("log_.*").stream()
        .filter(log -> read(log).contains(text))
        .map(Path::getParent)
        .distinct()
        .count();
  }

  /** Flips the first byte of this text in each log file that holds it. */
  List<Flip> flipInLogs(String text) {
    List<Flip> flips = new ArrayList<>();
    for (Path log : named("log_.*")) {
      int position = read(log).indexOf(text);
      if (position >= 0) {
        flips.add(new Flip(log, position));
      }
    }
    return applied(flips);
  }

  /** The table files of each group's snapshots. */
  ListMultimap<Path, Path> snapshotTables() {
    return Multimaps.index(
        named(".*\\.sst").stream()
            .filter(
                table ->
                    table.getParent().getParent().endsWith("sm")
                        && table.getParent().getFileName().toString().matches("[\\d_]+"))
            .toList(),
        table -> table.getParent().getParent());
  }

  /** Flips a byte in the data of each snapshot's largest table file. */
  List<Flip> flipInSnapshots() throws IOException {
    Collection<Collection<Path>> snapshots =
        Multimaps.index(snapshotTables().values(), Path::getParent).asMap().values();
    Map<Object, Flip> flips = new HashMap<>();
    for (Collection<Path> tables : snapshots) {
      Path largest =
          Collections.max(tables, Comparator.comparingLong(table -> table.toFile().length()));
      // Snapshots share files by hard links, and a second flip would undo the first.
      flips.put(
          Files.getAttribute(largest, "fileKey"), new Flip(largest, (int) Files.size(largest) / 3));
    }
    return applied(List.copyOf(flips.values()));
  }

  /** Deletes the files and directories under {@code raft} whose paths from there match. */
  void delete(String pattern) throws IOException {
    Path raft = data.resolve("raft");
    List<Path> doomed;
    try (Stream<Path> paths = Files.walk(raft)) {
      doomed = paths.filter(path -> raft.relativize(path).toString().matches(pattern)).toList();
    }
    assertThat(doomed).as(pattern).isNotEmpty();
    for (Path path : doomed) {
      MoreFiles.deleteRecursively(path, RecursiveDeleteOption.ALLOW_INSECURE);
    }
  }

  void empty() throws IOException {
    MoreFiles.deleteDirectoryContents(data, RecursiveDeleteOption.ALLOW_INSECURE);
  }

  /** The size of the logs, snapshots and databases, with a file counted at each of its links. */
  long bytes() {
    return named(".*").stream().mapToLong(file -> file.toFile().length()).sum();
  }

  /** Unlike {@link Files#walk}, this passes over what a running node deletes meanwhile. */
  private List<Path> named(String pattern) {
    return Streams.stream(
            com.google.common.io.Files.fileTraverser().breadthFirst(data.resolve("raft").toFile()))
        .filter(file -> file.isFile() && file.getName().matches(pattern))
        .map(File::toPath)
        .toList();
  }

  private static String read(Path file) {
    try {
      return Files.readString(file, ISO_8859_1);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static List<Flip> applied(List<Flip> flips) {
    assertThat(flips).isNotEmpty();
    flips.forEach(Flip::apply);
    return flips;
  }

  private static void overwrite(Path file, int position, byte[] bytes) throws IOException {
    try (RandomAccessFile open = new RandomAccessFile(file.toFile(), "rw")) {
      open.seek(position);
      open.write(bytes);
    }
  }
}
