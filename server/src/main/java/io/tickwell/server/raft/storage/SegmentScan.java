package io.tickwell.server.raft.storage;

import java.nio.ByteBuffer;
import java.util.zip.CRC32C;
import org.apache.ratis.server.raftlog.segmented.SegmentedRaftLogFormat;

/**
 * What one file of Ratis's log holds. After its header come records, each a varint length, an entry
 * and the CRC-32C of both, and then zeros.
 *
 * @param records how many whole records follow the header
 * @param end where they end; zero if the header is not whole
 */
public record SegmentScan(int records, int end, Tail tail) {
  /** What follows the whole records. */
  public enum Tail {
    CLEAN,
    /**
     * Bytes that hold no whole record: a write that power loss cut short, and so never confirmed.
     */
    TORN,
    /** More whole records, so something that may have been confirmed is gone. */
    HOLED
  }

  private static final int LONGEST_LENGTH_BYTES = 4;

  /** An entry starts with its term, whose tag this is. */
  private static final byte ENTRY_START = 0x08;

  /** Bounds the search of a tail that is full of things that look like records. */
  private static final long MOST_CHECKED_BYTES = 1L << 30;

  public static SegmentScan of(byte[] file) {
    int headerLength = SegmentedRaftLogFormat.getHeaderLength();
    boolean headed =
        file.length >= headerLength
            && SegmentedRaftLogFormat.matchHeader(file, 0, headerLength) == headerLength;
    int records = 0;
    int end = headed ? headerLength : 0;
    for (int next;
        headed && (next = claimedEnd(file, end)) > 0 && isWhole(file, end, next);
        end = next) {
      records++;
    }
    return new SegmentScan(records, end, tail(file, end));
  }

  private static Tail tail(byte[] file, int from) {
    Tail tail = Tail.CLEAN;
    long checked = 0;
    for (int at = from; at < file.length && checked < MOST_CHECKED_BYTES; at++) {
      if (file[at] != 0) {
        tail = Tail.TORN;
        int end = claimedEnd(file, at);
        if (end > 0 && isWhole(file, at, end)) {
          return Tail.HOLED;
        }
        checked += Math.max(0, end - at);
      }
    }
    return checked < MOST_CHECKED_BYTES ? tail : Tail.HOLED;
  }

  /** Where a record that starts here would end, or -1 if none can. */
  private static int claimedEnd(byte[] file, int start) {
    int length = 0;
    for (int i = 0; i < LONGEST_LENGTH_BYTES && start + i + 1 < file.length; i++) {
      length |= (file[start + i] & 0x7f) << (7 * i);
      if (file[start + i] >= 0) {
        long end = (long) start + i + 1 + length + Integer.BYTES;
        return length > 0 && file[start + i + 1] == ENTRY_START && end <= file.length
            ? (int) end
            : -1;
      }
    }
    return -1;
  }

  private static boolean isWhole(byte[] file, int start, int end) {
    CRC32C checksum = new CRC32C();
    checksum.update(file, start, end - Integer.BYTES - start);
    return (int) checksum.getValue() == ByteBuffer.wrap(file).getInt(end - Integer.BYTES);
  }
}
