package io.tickwell.cli.text;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonParser;
import io.tickwell.bench.measure.Firings;
import io.tickwell.bench.measure.Percentiles;
import io.tickwell.bench.workload.Result;
import io.tickwell.bench.workload.Workload;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class FiguresTest {
  private static final Firings FIRINGS =
      new Firings(5_000, 500, 4_499, 1, 2, 3, 4, new Percentiles(4_000, 410, 2_500, 9_000, 12_340));
  private static final Result RESULT =
      new Result("q", 4_000, Duration.ofSeconds(2), null, FIRINGS, null);

  @Test
  void textIsInMilliseconds() {
    assertThat(Figures.text(Workload.LATE_1K, RESULT))
        .containsExactly(
            "late-1k: 2,000 tasks/s (4,000 in 2.00 s)",
            "  5,000 added, 500 cancelled, 4,499 fired",
            "  1 lost, 2 doubled, 3 early, 4 fired after a cancel",
            "  lateness p50 0.41 ms, p99 2.50 ms, p99.9 9.00 ms, max 12.34 ms");
  }

  @Test
  void jsonHasTheDocumentedNames() {
    assertThat(Figures.json(Workload.LATE_1K, RESULT))
        .isEqualTo(
            JsonParser.parseString(
                """
                {"workload": "late-1k", "queue": "q", "tasks": 4000, "seconds": 2, "perSecond": 2000,
                 "added": 5000, "cancelled": 500, "fired": 4499,
                 "lost": 1, "doubled": 2, "early": 3, "firedAfterCancel": 4,
                 "latenessMicros": {"samples": 4000, "p50": 410, "p99": 2500, "p999": 9000, "max": 12340}}
                """));
  }
}
