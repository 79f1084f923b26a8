package io.tickwell.server.webhook;

import com.google.common.base.CharMatcher;
import com.google.common.collect.Comparators;
import com.google.common.primitives.Longs;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.Optional;

/** Reads the {@code Retry-After} header. */
final class RetryAfter {
  /** Zero, or a date on a slow clock, would spend every attempt at once. */
  private static final Duration SHORTEST = Duration.ofSeconds(1);

  private static final Duration LONGEST = Duration.ofDays(1);

  private RetryAfter() {}

  /** Empty if the value is neither seconds nor a date. */
  static Optional<Duration> parse(String value, long nowMillis) {
    return asked(value, nowMillis)
        .map(wait -> Comparators.min(Comparators.max(wait, SHORTEST), LONGEST));
  }

  private static Optional<Duration> asked(String value, long nowMillis) {
    if (!value.isEmpty() && CharMatcher.inRange('0', '9').matchesAllOf(value)) {
      Long seconds = Longs.tryParse(value);
      return Optional.of(seconds == null ? LONGEST : Duration.ofSeconds(seconds));
    }
    try {
      Instant date = DateTimeFormatter.RFC_1123_DATE_TIME.parse(value, Instant::from);
      return Optional.of(Duration.between(Instant.ofEpochMilli(nowMillis), date));
    } catch (DateTimeParseException e) {
      return Optional.empty();
    }
  }
}
