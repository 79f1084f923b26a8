package io.tickwell.replica.disk;

import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import com.code_intelligence.jazzer.mutation.annotation.InRange;
import com.code_intelligence.jazzer.mutation.annotation.NotNull;
import io.tickwell.protocol.Limits;
import io.tickwell.protocol.TaskKey;
import io.tickwell.replica.rows.IndexEntry;
import io.tickwell.replica.rows.IndexLane;
import io.tickwell.replica.rows.IndexSlot;
import java.util.Arrays;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class IndexKeysFuzzTest {
  static Stream<Arguments> entries() {
    return Stream.of(
        Arguments.of(1, 5L, "a", 5L, "a\0"),
        Arguments.of(127, 255L, "é", 256L, "😀"),
        Arguments.of(128, 1L, "", 1L, "x".repeat(256)));
  }

  /** An empty id stands for the start of the slot. */
  @MethodSource("entries")
  @FuzzTest(maxDuration = "15s")
  void keysReadBackAndSortAsTheirEntriesDo(
      @InRange(min = 1, max = Limits.QUEUE_NAME_LENGTH) int queueLength,
      long time,
      @NotNull String id,
      long otherTime,
      @NotNull String otherId) {
    String queue = "q".repeat(queueLength);
    IndexEntry one = entry(queue, time, id);
    IndexEntry other = entry(queue, otherTime, otherId);
    byte[] key = IndexKeys.of(queue, one);

    assertThat(Integer.signum(Arrays.compareUnsigned(key, IndexKeys.of(queue, other))))
        .isEqualTo(Integer.signum(one.compareTo(other)));
    if (one.task() != null) {
      assertThat(IndexKeys.decode(key)).isEqualTo(one);
    }
  }

  private static IndexEntry entry(String queue, long time, String id) {
    long slot =
        time < 0
            ? IndexLane.DEAD.slot(IndexSlot.time(time))
            : IndexSlot.pending(IndexSlot.time(time));
    return new IndexEntry(slot, id.isEmpty() ? null : TaskKey.of(queue, id));
  }
}
