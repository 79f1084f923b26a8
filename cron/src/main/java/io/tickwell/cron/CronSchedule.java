package io.tickwell.cron;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * A cron expression in a time zone. It is immutable, and its answers depend on no clock.
 *
 * <p>Times that clocks skip fire once, at the jump. Times that clocks show twice fire in the first
 * pass, and also in the second if the pattern is hourly or every few minutes.
 */
public final class CronSchedule {
  /** Between these, an instant has a four-digit year in every zone. */
  private static final long FIRST_SECOND = Instant.parse("0001-01-01T00:00:00Z").getEpochSecond();

  private static final long END_SECOND = Instant.parse("9999-01-01T00:00:00Z").getEpochSecond();

  private record Source(String expression, String zone) {}

  private static final Cache<Source, CronSchedule> PARSED =
      CacheBuilder.newBuilder().maximumSize(10_000).build();

  private final LocalPattern pattern;
  private final ZoneRules zone;

  private CronSchedule(LocalPattern pattern, ZoneRules zone) {
    this.pattern = pattern;
    this.zone = zone;
  }

  /**
   * Reads a schedule. An empty zone is UTC. Results are cached, so callers need not keep them.
   *
   * @throws IllegalArgumentException if either part is malformed or the expression never fires. The
   *     message is one short line that starts with {@code cron.expression} or {@code cron.zone}.
   */
  public static CronSchedule parse(String expression, String zone) {
    Source source = new Source(expression, zone);
    CronSchedule schedule = PARSED.getIfPresent(source);
    if (schedule == null) {
      schedule = new CronSchedule(CronParser.parse(expression), rules(zone));
      PARSED.put(source, schedule);
    }
    return schedule;
  }

  /**
   * The first occurrence strictly after a time, both in Unix milliseconds. Empty only if there is
   * none before the year 9999.
   */
  public OptionalLong next(long afterMillis) {
    long from = Math.max(Math.floorDiv(afterMillis, 1000) + 1, FIRST_SECOND);
    // Each turn searches one stretch of constant offset. A pattern matches within 40 years.
    while (from < END_SECOND) {
      Instant start = Instant.ofEpochSecond(from);
      ZoneOffset offset = zone.getOffset(start);
      LocalDateTime earliest =
          earliest(start, offset, zone.previousTransition(start.plusSeconds(1)));
      // A skipped time converts to an instant before the jump.
      long match = Math.max(from, pattern.atOrAfter(earliest).toEpochSecond(offset));
      ZoneOffsetTransition end = zone.nextTransition(start);
      if (end == null || match < end.toEpochSecond()) {
        return match < END_SECOND ? OptionalLong.of(match * 1000) : OptionalLong.empty();
      }
      from = end.toEpochSecond();
    }
    return OptionalLong.empty();
  }

  /** The earliest local time that can still fire at or after {@code start}. */
  private LocalDateTime earliest(
      Instant start, ZoneOffset offset, @Nullable ZoneOffsetTransition latest) {
    LocalDateTime shown = LocalDateTime.ofInstant(start, offset);
    if (latest == null) {
      return shown;
    }
    LocalDateTime leftAt = latest.getDateTimeBefore();
    boolean atTheJump = latest.isGap() && latest.getInstant().equals(start);
    boolean alreadyFired = shown.isBefore(leftAt) && !pattern.firesInBothPasses();
    return atTheJump || alreadyFired ? leftAt : shown;
  }

  private static ZoneRules rules(String zone) {
    try {
      return (zone.isEmpty() ? ZoneOffset.UTC : ZoneId.of(zone)).getRules();
    } catch (DateTimeException e) {
      // Not chained: its message repeats the whole text.
      throw Refusals.zone(zone);
    }
  }
}
