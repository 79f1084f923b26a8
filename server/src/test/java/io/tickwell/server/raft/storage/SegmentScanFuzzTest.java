package io.tickwell.server.raft.storage;

import static io.tickwell.server.raft.storage.Segments.HEADER;
import static io.tickwell.server.raft.storage.Segments.record;
import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import com.code_intelligence.jazzer.mutation.annotation.NotNull;
import com.google.common.primitives.Bytes;
import java.io.IOException;
import java.util.Arrays;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class SegmentScanFuzzTest {

  static Stream<Arguments> logs() throws IOException {
    return Stream.of(
        Arguments.of(new byte[0], 0),
        Arguments.of(new byte[300], 9),
        Arguments.of(new byte[] {-1, -1, -1, 0x7f, 0x08}, 12),
        Arguments.of(record(9, new byte[3]), 20));
  }

  @MethodSource("logs")
  @FuzzTest(maxDuration = "15s")
  void noWholeRecordIsEverCutOff(byte @NotNull [] bytes, int position) throws IOException {
    byte[] first = Bytes.concat(HEADER, record(1, bytes));
    byte[] log = Bytes.concat(first, record(2, bytes));
    assertThat(SegmentScan.of(Arrays.copyOf(log, log.length + 16)))
        .isEqualTo(new SegmentScan(2, log.length, SegmentScan.Tail.CLEAN));

    // Whatever follows the records, they stand, and what is left after a cut is clean.
    byte[] followed = Bytes.concat(log, bytes);
    SegmentScan scan = SegmentScan.of(followed);
    assertThat(scan.end()).isBetween(log.length, followed.length);
    assertThat(SegmentScan.of(Arrays.copyOf(followed, scan.end())))
        .isEqualTo(new SegmentScan(scan.records(), scan.end(), SegmentScan.Tail.CLEAN));

    // Damage before a whole record is never taken for a torn write.
    log[Math.floorMod(position, first.length)] ^= (byte) (1 << (position >>> 29));
    assertThat(SegmentScan.of(log).tail()).isEqualTo(SegmentScan.Tail.HOLED);
  }
}
