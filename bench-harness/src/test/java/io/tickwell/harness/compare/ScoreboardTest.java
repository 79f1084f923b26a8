package io.tickwell.harness.compare;

import static io.tickwell.bench.workload.Workload.ADD_1;
import static io.tickwell.bench.workload.Workload.BURST;
import static io.tickwell.bench.workload.Workload.LATE_1K;
import static io.tickwell.bench.workload.Workload.ORDERS;
import static io.tickwell.harness.compare.Contender.REDIS_3;
import static io.tickwell.harness.compare.Contender.TICKWELL;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;

class ScoreboardTest {
  private final Scoreboard scoreboard = new Scoreboard();

  @Test
  void givesMediansInEachWorkloadsUnit() {
    for (int rate : new int[] {9_000, 3_000, 4_000}) {
      scoreboard.add(Outcomes.of(TICKWELL, BURST, rate, 800, 0));
      scoreboard.add(Outcomes.of(REDIS_3, BURST, 1_600, 800, 0));
    }
    scoreboard.add(Outcomes.of(TICKWELL, LATE_1K, 1_000, 800, 0));
    scoreboard.add(Outcomes.of(TICKWELL, ADD_1, 1_000, 800, 0));

    assertThat(scoreboard.isFaultless()).isTrue();
    assertThat(scoreboard.medians())
        .isEqualTo(
            Map.of(
                "burst", Map.of("tickwell", 4_000L, "redis-3", 1_600L),
                "late-1k", Map.of("tickwell", 800L),
                "add-1", Map.of("tickwell", 400L)));
    assertThat(scoreboard.table().get(1)).containsPattern("4,000 +3,000 +9,000 +150%");
    assertThat(scoreboard.table().get(2)).endsWith("tickwell/redis-3 2.50");
  }

  @Test
  void ordersThatWereNotCancelledLeaveNoFigure() {
    scoreboard.add(Outcomes.of(TICKWELL, ORDERS, 4_000, 800, 0));

    assertThat(scoreboard.isFaultless()).isFalse();
    assertThat(scoreboard.table().get(1)).contains("cancelled only 0 of 4000 orders");
  }

  @Test
  void oneBrokenPromiseLeavesNoFigure() {
    for (int doubled : new int[] {0, 1, 0}) {
      scoreboard.add(Outcomes.of(TICKWELL, BURST, 4_000, 800, doubled));
      scoreboard.add(Outcomes.of(REDIS_3, BURST, 1_600, 800, 0));
    }

    assertThat(scoreboard.isFaultless()).isFalse();
    assertThat(scoreboard.medians()).isEqualTo(Map.of("burst", Map.of("redis-3", 1_600L)));
    assertThat(String.join("\n", scoreboard.table()))
        .contains("1 of 3 runs broke a promise: 0 lost, 1 doubled")
        .doesNotContain("4,000", "tickwell/redis-3");
  }
}
