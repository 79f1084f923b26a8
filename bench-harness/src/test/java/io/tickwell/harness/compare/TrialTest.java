package io.tickwell.harness.compare;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import io.tickwell.bench.driver.Timer;
import io.tickwell.bench.driver.TimerQueue;
import io.tickwell.bench.workload.Settings;
import io.tickwell.bench.workload.Workload;
import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class TrialTest {
  private static final Duration AMPLE = Duration.ofMinutes(1);

  private final Trial trial =
      new Trial(
          Contender.TICKWELL,
          Workload.ADD_BULK,
          new Settings(1_000, AMPLE, AMPLE, null, AMPLE, 100));

  @Test
  void everyAddMustBePendingAfterwardsAlsoThoseOfTheWarmUp() throws Exception {
    assertThat(trial.measure(new Counting(new AtomicLong())).tasks()).isEqualTo(1_000);
    assertThatIllegalStateException()
        .isThrownBy(() -> trial.measure(new Counting(new AtomicLong(-1))))
        .withMessage("1200 tasks were added, and 1199 are pending");
  }

  private record Counting(AtomicLong count) implements TimerQueue {
    @Override
    public String name() {
      return "counting";
    }

    @Override
    public void addAll(List<Timer> timers) {
      count.addAndGet(timers.size());
    }

    @Override
    public OptionalLong pending() {
      return OptionalLong.of(count.get());
    }

    @Override
    public Subscription consume(Handler handler) {
      throw new UnsupportedOperationException("it keeps no timers");
    }
  }
}
