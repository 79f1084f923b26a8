package io.tickwell.bench.workload;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNullElse;

import io.tickwell.bench.load.Label;
import io.tickwell.protocol.Limits;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * The size of a run. A null leaves the choice to each workload.
 *
 * @param count tasks to add in add-bulk, burst and orders
 * @param duration how long to measure; add-bulk and orders end sooner if they reach their count
 * @param rate tasks a second in the lateness workloads and sustained
 * @param lead how long a burst has to load before it is due
 */
public record Settings(
    @Nullable Integer count,
    @Nullable Duration duration,
    Duration warmUp,
    @Nullable Integer rate,
    Duration lead,
    int payloadBytes) {
  public static final int STANDARD_PAYLOAD_BYTES = 100;
  public static final Duration STANDARD_WARM_UP = Duration.ofSeconds(3);

  // Together these keep task numbers within an int.
  private static final int MOST_TASKS = 1_000_000_000;
  public static final int HIGHEST_RATE = 250_000;
  private static final Duration LONGEST = Duration.ofHours(1);

  /** Throws {@link IllegalArgumentException} with a message that names the option. */
  public Settings {
    checkRange("--count", requireNonNullElse(count, 1), 1, MOST_TASKS);
    checkRange("--rate", requireNonNullElse(rate, 1), 1, HIGHEST_RATE);
    checkRange("--payload", payloadBytes, Label.BYTES, Limits.PAYLOAD_BYTES);
    checkSpan("--duration", requireNonNullElse(duration, LONGEST), 1);
    checkSpan("--lead", lead, 1);
    checkSpan("--warm-up", warmUp, 0);
  }

  int countOr(int standard) {
    return requireNonNullElse(count, standard);
  }

  int rateOr(int standard) {
    return requireNonNullElse(rate, standard);
  }

  Duration durationOr(Duration standard) {
    return requireNonNullElse(duration, standard);
  }

  private static void checkRange(String option, int value, int least, int most) {
    checkArgument(value >= least && value <= most, "%s must be from %s to %s", option, least, most);
  }

  private static void checkSpan(String option, Duration span, int leastMillis) {
    checkArgument(
        span.compareTo(Duration.ofMillis(leastMillis)) >= 0 && span.compareTo(LONGEST) <= 0,
        "%s must be from %sms to 1h",
        option,
        leastMillis);
  }
}
