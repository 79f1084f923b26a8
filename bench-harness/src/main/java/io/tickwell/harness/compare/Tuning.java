package io.tickwell.harness.compare;

import static io.tickwell.bench.workload.Workload.ADD_1;
import static io.tickwell.bench.workload.Workload.ADD_64;
import static io.tickwell.bench.workload.Workload.ADD_BULK;
import static io.tickwell.bench.workload.Workload.BURST;
import static io.tickwell.bench.workload.Workload.LATE_10K;
import static io.tickwell.bench.workload.Workload.LATE_1K;

import io.tickwell.bench.driver.Batching;
import io.tickwell.bench.driver.TimerQueue;
import io.tickwell.bench.workload.Settings;
import io.tickwell.bench.workload.Workload;
import io.tickwell.harness.adapter.DbSchedulerQueue;
import io.tickwell.harness.adapter.NatsQueue;
import io.tickwell.harness.adapter.QuartzQueue;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** For each peer and workload, the best of the settings that were tried on two cores. */
final class Tuning {
  /** How many merged batches Redis has in flight. */
  static final int REDIS_MERGED_BATCHES = 2;

  private Tuning() {}

  /** The warm-up that a system needs. All that are compared get the longest. */
  static Duration warmUp(Contender contender, Workload workload) {
    long standard = Settings.STANDARD_WARM_UP.toSeconds();
    return Duration.ofSeconds(
        switch (contender) {
          case REDIS_3, NATS -> workload == ADD_64 ? 15 : standard;
          case DB_SCHEDULER -> workload == ADD_64 ? 20 : workload == LATE_1K ? 15 : standard;
          case ROCKETMQ -> 30;
          case QUARTZ -> workload == ADD_1 || workload == ADD_64 ? 5 : standard;
          default -> standard;
        });
  }

  /** The number of tasks, if a peer cannot be given the workload's own. */
  static @Nullable Integer count(Contender contender, Workload workload) {
    if (workload == ADD_BULK && contender == Contender.ROCKETMQ) {
      // A fifth of the count is the most that warms it up.
      return 3_000_000;
    }
    if (workload != BURST) {
      return null;
    }
    return switch (contender) {
      case NATS, DB_SCHEDULER, BEANSTALKD -> 50_000;
      case ROCKETMQ -> 200_000;
      case QUARTZ -> 10_000;
      default -> null;
    };
  }

  /** The time that a system needs to load its burst. All that are compared get the longest. */
  static Duration lead(Contender contender) {
    return Duration.ofSeconds(contender == Contender.ROCKETMQ ? 25 : 13);
  }

  static TimerQueue nats(Workload workload) throws Exception {
    return new NatsQueue(workload == ADD_BULK || workload == BURST);
  }

  static TimerQueue dbScheduler(Workload workload) throws Exception {
    Batching batching =
        workload == LATE_10K ? new Batching(1, Batching.STANDARD.size()) : Batching.STANDARD;
    return switch (workload) {
      case LATE_1K, LATE_10K, SUSTAINED -> new DbSchedulerQueue(16, Duration.ofMillis(1), batching);
      default -> new DbSchedulerQueue(workload == ADD_64 ? 8 : 64, Duration.ofMillis(5), batching);
    };
  }

  static TimerQueue quartz(Workload workload) throws Exception {
    return workload == LATE_1K
        ? new QuartzQueue(16, 10, new Batching(2, 1))
        : new QuartzQueue(8, 32, Batching.STANDARD);
  }
}
