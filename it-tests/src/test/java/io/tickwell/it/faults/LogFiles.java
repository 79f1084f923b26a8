package io.tickwell.it.faults;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import io.tickwell.server.raft.storage.SegmentScan;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.apache.ratis.proto.RaftProtos.LogEntryProto;
import org.apache.ratis.server.raftlog.segmented.SegmentedRaftLogFormat;

/** Reads and damages the log segments of a node that is down. */
final class LogFiles {
  private static final int HEADER = SegmentedRaftLogFormat.getHeaderLength();

  private LogFiles() {}

  static List<LogEntryProto> entries(Path segment) throws IOException {
    byte[] file = Files.readAllBytes(segment);
    InputStream records = new ByteArrayInputStream(file, HEADER, file.length);
    List<LogEntryProto> entries = new ArrayList<>();
    for (int left = SegmentScan.of(file).records(); left > 0; left--) {
      entries.add(LogEntryProto.parseDelimitedFrom(records));
      records.skipNBytes(Integer.BYTES);
    }
    return entries;
  }

  /** Writes part of a record after the last whole one, if a segment is open and has one. */
  static boolean tear(List<Path> segments, Random random) throws IOException {
    Path last = Iterables.getLast(segments, null);
    if (last == null
        || !last.getFileName().toString().contains("inprogress")
        || entries(last).isEmpty()) {
      return false;
    }
    ByteArrayOutputStream record = new ByteArrayOutputStream();
    Iterables.getLast(entries(last)).writeDelimitedTo(record);
    try (RandomAccessFile file = new RandomAccessFile(last.toFile(), "rw")) {
      file.seek(SegmentScan.of(Files.readAllBytes(last)).end());
      file.write(record.toByteArray(), 0, random.nextInt(1, record.size()));
    }
    return true;
  }

  /** Flips a bit in a record that has another after it, so that it cannot pass for a torn tail. */
  static boolean corrupt(List<Path> segments) throws IOException {
    for (Path segment : Lists.reverse(segments)) {
      List<LogEntryProto> entries = entries(segment);
      if (entries.size() > 1) {
        byte[] file = Files.readAllBytes(segment);
        file[HEADER + entries.get(0).getSerializedSize() / 2] ^= 1;
        Files.write(segment, file);
        return true;
      }
    }
    return false;
  }
}
