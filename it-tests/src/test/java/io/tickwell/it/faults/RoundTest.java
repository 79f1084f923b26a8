package io.tickwell.it.faults;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterators;
import java.util.List;
import org.junit.jupiter.api.Test;

class RoundTest {
  @Test
  void aSeedDecidesTheRounds() {
    assertThat(rounds(1, 100)).isEqualTo(rounds(1, 100)).isNotEqualTo(rounds(2, 100));
  }

  @Test
  void everyKindComesBeforeAnyRepeats() {
    assertThat(rounds(3, Fault.values().length))
        .map(round -> round.faults().get(0))
        .containsExactlyInAnyOrder(Fault.values());
  }

  @Test
  void aSecondFaultNeverHarmsStorageOrAClock() {
    assertThat(rounds(4, 1000).stream().flatMap(round -> round.faults().stream().skip(1)))
        .isNotEmpty()
        .doesNotContain(
            Fault.TORN_LOG,
            Fault.CORRUPT_LOG,
            Fault.EMPTY_DISK,
            Fault.INTERRUPTED_SNAPSHOT,
            Fault.CLOCK_STEP);
  }

  private static List<Round> rounds(long seed, int count) {
    return ImmutableList.copyOf(Iterators.limit(Round.shuffled(seed), count));
  }
}
