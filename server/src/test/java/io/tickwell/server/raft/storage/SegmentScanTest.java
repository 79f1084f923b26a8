package io.tickwell.server.raft.storage;

import static io.tickwell.server.raft.storage.Segments.HEADER;
import static io.tickwell.server.raft.storage.Segments.record;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.primitives.Bytes;
import io.tickwell.server.raft.storage.SegmentScan.Tail;
import java.io.IOException;
import java.util.Arrays;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class SegmentScanTest {
  private static final byte[] PREALLOCATED = new byte[400];

  private byte[] upToLast;
  private byte[] last;

  @BeforeEach
  void writeThreeRecords() throws IOException {
    upToLast =
        Bytes.concat(HEADER, record(1, new byte[0]), record(2, "x".repeat(200).getBytes(UTF_8)));
    last = record(3, "y".repeat(200).getBytes(UTF_8));
  }

  @Test
  void wholeRecordsAreCleanWithOrWithoutZerosAfterThem() {
    SegmentScan clean = new SegmentScan(3, upToLast.length + last.length, Tail.CLEAN);

    assertThat(scan(upToLast, last)).isEqualTo(clean);
    assertThat(scan(upToLast, last, PREALLOCATED)).isEqualTo(clean);
  }

  @Test
  void aFileThatWasOnlyBegunHoldsNothing() {
    assertThat(scan()).isEqualTo(new SegmentScan(0, 0, Tail.CLEAN));
    assertThat(scan(PREALLOCATED)).isEqualTo(new SegmentScan(0, 0, Tail.CLEAN));
    assertThat(scan(Arrays.copyOf(HEADER, 3))).isEqualTo(new SegmentScan(0, 0, Tail.TORN));
    assertThat(scan(HEADER)).isEqualTo(new SegmentScan(0, HEADER.length, Tail.CLEAN));
  }

  @Test
  void aLastRecordCutAtAnyByteIsTorn() {
    SegmentScan torn = new SegmentScan(2, upToLast.length, Tail.TORN);
    for (int written = 1; written < last.length; written++) {
      assertThat(scan(upToLast, Arrays.copyOf(last, written))).isEqualTo(torn);
      assertThat(scan(upToLast, Arrays.copyOf(last, written), PREALLOCATED)).isEqualTo(torn);
    }
  }

  @Test
  void anyFlippedBitBeforeTheLastRecordIsAHole() {
    for (int bit = 0; bit < upToLast.length * Byte.SIZE; bit++) {
      byte[] damaged = upToLast.clone();
      damaged[bit / Byte.SIZE] ^= (byte) (1 << bit % Byte.SIZE);

      assertThat(scan(damaged, last, PREALLOCATED).tail()).as("bit %d", bit).isEqualTo(Tail.HOLED);
    }
  }

  @Test
  void zerosBeforeAWholeRecordAreAHole() {
    assertThat(scan(upToLast, PREALLOCATED, last))
        .isEqualTo(new SegmentScan(2, upToLast.length, Tail.HOLED));
  }

  private static SegmentScan scan(byte[]... parts) {
    return SegmentScan.of(Bytes.concat(parts));
  }
}
