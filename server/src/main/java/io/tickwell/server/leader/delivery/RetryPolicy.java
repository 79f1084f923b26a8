package io.tickwell.server.leader.delivery;

import io.tickwell.protocol.Times;
import io.tickwell.v1.QueueSettings;
import java.time.Duration;
import java.util.random.RandomGenerator;

/** When a task is tried again. */
public final class RetryPolicy {
  /** About three days of attempts. */
  public static final QueueSettings DEFAULTS =
      QueueSettings.newBuilder()
          .setRetention(Times.toProto(Duration.ofHours(24)))
          .setMaxAttempts(90)
          .setMinBackoff(Times.toProto(Duration.ofSeconds(1)))
          .setMaxBackoff(Times.toProto(Duration.ofHours(1)))
          .build();

  private static final double JITTER = 0.2;

  private RetryPolicy() {}

  /** The wait after this many failures. Jitter keeps tasks that failed together from staying so. */
  static long backoffMillis(QueueSettings settings, int failures, RandomGenerator random) {
    double doubled = Math.scalb((double) Times.millis(settings.getMinBackoff()), failures - 1);
    double capped = Math.min(doubled, (double) Times.millis(settings.getMaxBackoff()));
    return Math.round(capped * (1 - JITTER * random.nextDouble()));
  }
}
