package io.tickwell.server.raft.storage;

import com.google.common.collect.Iterables;
import com.google.common.io.MoreFiles;
import io.tickwell.replica.ReplicaSettings;
import io.tickwell.replica.ReplicaStateMachine;
import io.tickwell.replica.disk.DamageException;
import io.tickwell.replica.disk.Directories;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One group's directory, as Ratis lays it out. One thread at a time may use it. */
public final class ReplicaFiles {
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
  private final Watermark watermark;
  private long inspected = -1;

  public ReplicaFiles(Path storage, UUID group) {
    root = storage.resolve(group.toString());
    current = root.resolve("current");
    watermark = new Watermark(root);
  }

  /** From now on, files that end before this entry are damaged. */
  public void noteApplied(long index) throws IOException {
    watermark.raise(index);
  }

  /**
   * Checks the next closed segment of a running replica, going round them all in turn.
   *
   * @throws DamageException if it is corrupt
   */
  public void inspectLog() throws IOException {
    List<Segment> closed = segments().stream().filter(each -> each.last != null).toList();
    Segment segment =
        closed.stream()
            .filter(each -> each.first > inspected)
            .findFirst()
            .orElse(Iterables.getFirst(closed, null));
    if (segment == null) {
      return;
    }
    inspected = segment.first;
    try {
      // Twice, since Ratis may have truncated it in the middle of the first reading.
      if (scan(segment).tail() != SegmentScan.Tail.CLEAN) {
        SegmentScan again = scan(segment);
        if (again.tail() != SegmentScan.Tail.CLEAN) {
          throw corrupt(segment, again);
        }
      }
    } catch (NoSuchFileException e) {
      LOG.debug("the segment has been purged", e);
    }
  }

  Path root() {
    return root;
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
    long snapshot = ReplicaStateMachine.checkSnapshot(root, settings);
    long applied = watermark.read();
    long next = snapshot + 1;
    for (int i = 0; i < segments.size(); i++) {
      Segment segment = segments.get(i);
      if (i == 0 ? segment.first > next : segment.first != next) {
        throw new DamageException("the log entries before " + segment.path + " are missing");
      }
      next = segment.first + repair(segment, applied);
    }
    if (Math.max(snapshot, next - 1) < applied) {
      throw new DamageException(
          "the log in %s has lost its end, which reached entry %d".formatted(current, applied));
    }
  }

  /** Returns how many entries the segment holds. */
  private static int repair(Segment segment, long applied) throws IOException {
    SegmentScan scan = scan(segment);
    long last = segment.first + scan.records() - 1;
    if (scan.tail() == SegmentScan.Tail.HOLED || (segment.last != null && segment.last != last)) {
      throw corrupt(segment, scan);
    }
    if (scan.tail() == SegmentScan.Tail.TORN) {
      if (segment.last == null && last < applied) {
        throw corrupt(segment, scan);
      }
      LOG.warn("cutting a torn write off the end of {}", segment.path);
      try (FileChannel file = FileChannel.open(segment.path, StandardOpenOption.WRITE)) {
        file.truncate(scan.end());
      }
    }
    // After a kill, entries may be in the page cache alone, and Ratis would confirm them as synced.
    Directories.sync(segment.path);
    return scan.records();
  }

  private static SegmentScan scan(Segment segment) throws IOException {
    return SegmentScan.of(Files.readAllBytes(segment.path));
  }

  private static DamageException corrupt(Segment segment, SegmentScan scan) {
    return new DamageException("%s is corrupt from byte %d".formatted(segment.path, scan.end()));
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
