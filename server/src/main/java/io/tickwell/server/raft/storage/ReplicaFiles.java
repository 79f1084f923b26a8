package io.tickwell.server.raft.storage;

import com.google.common.io.MoreFiles;
import io.tickwell.replica.ReplicaSettings;
import io.tickwell.replica.ReplicaStateMachine;
import io.tickwell.replica.disk.DamageException;
import io.tickwell.replica.disk.Directories;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One group's directory, as Ratis lays it out. */
final class ReplicaFiles {
  private static final Logger LOG = LoggerFactory.getLogger(ReplicaFiles.class);
  private static final Pattern SEGMENT =
      Pattern.compile("log_(?:(\\d{1,18})-(\\d{1,18})|inprogress_(\\d{1,18}))");
  private static final Pattern TERM =
      Pattern.compile(
          "^term=\\d{1,18}$.*^votedFor=|^votedFor=.*^term=\\d{1,18}$",
          Pattern.MULTILINE | Pattern.DOTALL);

  /** The last index is null while the segment is open. */
  private record Segment(Path path, long first, @Nullable Long last) {}

  private final Path root;
  private final Path current;

  ReplicaFiles(Path root) {
    this.root = root;
    current = root.resolve("current");
  }

  /**
   * Cuts off a torn tail, which Ratis would refuse to start on.
   *
   * @param used whether the replica may have voted or confirmed an entry
   * @throws DamageException if anything else is wrong
   */
  void repair(boolean used, ReplicaSettings settings) throws IOException {
    Path votes = current.resolve("raft-meta");
    List<Segment> segments = segments();
    if (!Files.exists(votes) && !used && segments.isEmpty()) {
      return;
    }
    if (!Files.exists(votes)
        || !TERM.matcher(Files.readString(votes, StandardCharsets.ISO_8859_1)).find()) {
      throw new DamageException(votes + " is missing or unreadable");
    }
    long next = ReplicaStateMachine.checkSnapshot(root, settings) + 1;
    for (int i = 0; i < segments.size(); i++) {
      Segment segment = segments.get(i);
      if (i == 0 ? segment.first > next : segment.first != next) {
        throw new DamageException("the log entries before " + segment.path + " are missing");
      }
      next = segment.first + repair(segment);
    }
  }

  /** Returns how many entries the segment holds. */
  private static int repair(Segment segment) throws IOException {
    SegmentScan scan = SegmentScan.of(Files.readAllBytes(segment.path));
    if (scan.tail() == SegmentScan.Tail.HOLED
        || (segment.last != null && segment.last != segment.first + scan.records() - 1)) {
      throw new DamageException("%s is corrupt from byte %d".formatted(segment.path, scan.end()));
    }
    if (scan.tail() == SegmentScan.Tail.TORN) {
      LOG.warn("cutting a torn write off the end of {}", segment.path);
      try (FileChannel file = FileChannel.open(segment.path, StandardOpenOption.WRITE)) {
        file.truncate(scan.end());
      }
    }
    // After a kill, entries may be in the page cache alone, and Ratis would confirm them as synced.
    Directories.sync(segment.path);
    return scan.records();
  }

  private List<Segment> segments() throws IOException {
    List<Segment> segments = new ArrayList<>();
    for (Path path : Files.isDirectory(current) ? MoreFiles.listFiles(current) : List.<Path>of()) {
      Matcher name = SEGMENT.matcher(path.getFileName().toString());
      if (name.matches()) {
        segments.add(
            name.group(3) != null
                ? new Segment(path, Long.parseLong(name.group(3)), null)
                : new Segment(path, Long.parseLong(name.group(1)), Long.parseLong(name.group(2))));
      }
    }
    segments.sort(Comparator.comparingLong(Segment::first));
    return segments;
  }
}
