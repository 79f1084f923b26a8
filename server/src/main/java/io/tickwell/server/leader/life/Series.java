package io.tickwell.server.leader.life;

import io.tickwell.cron.CronSchedule;
import io.tickwell.protocol.Times;
import io.tickwell.stored.v1.Recurrence;
import io.tickwell.stored.v1.TaskRecord;
import io.tickwell.stored.v1.TimeRange;
import io.tickwell.v1.AddTaskRequest;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** The times of a recurring task. */
public final class Series {
  /** More than an election and a lost worker can delay a firing. */
  static final long LATE_MILLIS = 60_000;

  private Series() {}

  /** The series that a request asks for, before it has an occurrence. */
  public static Recurrence asked(AddTaskRequest request, long nowMicros) {
    long now = nowMicros / 1000;
    Recurrence.Builder series =
        Recurrence.newBuilder()
            .setStartTime(Times.millis(request.getStartTime()))
            .setEndTime(Times.millis(request.getEndTime()))
            .setMissed(request.getMissed())
            .setLeap(TimeRange.newBuilder().setThrough(now));
    if (request.hasCron()) {
      series.setCron(request.getCron());
    } else {
      series
          .setInterval(Times.millis(request.getInterval()))
          .setOccurrence(
              request.hasStartTime()
                  ? series.getStartTime()
                  : Times.millisAfter(nowMicros, request.getInterval()));
    }
    return series.build();
  }

  /** A series that was {@link #asked} for at its first occurrence, or null if it has none. */
  public static @Nullable Recurrence first(Recurrence asked, long now) {
    OptionalLong first =
        after(asked, asked.getStartTime() != 0 ? 0 : Math.max(now, asked.getOccurrence() - 1));
    return first.isPresent() ? asked.toBuilder().setOccurrence(first.getAsLong()).build() : null;
  }

  public static boolean haveSameTimes(Recurrence a, Recurrence b) {
    return a.getCron().equals(b.getCron())
        && a.getInterval() == b.getInterval()
        && a.getStartTime() == b.getStartTime();
  }

  public static boolean isPastEnd(Recurrence series, long time) {
    return series.getEndTime() != 0 && time > series.getEndTime();
  }

  /**
   * The series at the occurrence that follows the record's, or null if there is none.
   *
   * @param covered the time up to which the occurrence that has ended stands for missed ones
   * @throws IllegalArgumentException if this node's JDK lacks a zone that an earlier leader's had
   */
  public static @Nullable Recurrence next(TaskRecord record, long covered, long now) {
    Recurrence series = record.getRecurrence();
    long last = Math.max(series.getOccurrence(), record.getDueTime());
    long passed =
        switch (series.getMissed()) {
          case SKIP -> Math.max(series.getOccurrence(), now);
          case ALL -> series.getOccurrence();
          default -> Math.max(series.getOccurrence(), covered);
        };
    // There is no need to stop at those that have expired already.
    passed =
        record.getExpireAfter() > 0 ? Math.max(passed, now - record.getExpireAfter() - 1) : passed;
    TimeRange leap = series.getLeap();
    if (wasMisled(series, now)) {
      passed = Math.max(now, leap.getAfter());
      leap = TimeRange.getDefaultInstance();
    } else if (now - last > LATE_MILLIS) {
      boolean sameLeap = leap.getAfter() > 0 && last <= leap.getThrough();
      leap =
          TimeRange.newBuilder()
              .setAfter(sameLeap ? leap.getAfter() : last)
              .setThrough(now)
              .build();
    }
    OptionalLong next = after(series, passed);
    return next.isEmpty()
        ? null
        : series.toBuilder()
            .setOccurrence(next.getAsLong())
            .setNumber(series.getNumber() + 1)
            .setLeap(leap)
            .build();
  }

  /** Whether the series leapt ahead with a clock that has since come back. */
  static boolean wasMisled(Recurrence series, long now) {
    return now + LATE_MILLIS < series.getLeap().getThrough();
  }

  /** Whether the pending occurrence has been missed, and the series asks to drop those. */
  static boolean skips(TaskRecord record, long now) {
    Recurrence series = record.getRecurrence();
    if (series.getMissed() != AddTaskRequest.Missed.SKIP
        || record.getRevived()
        || record.getAttempts() != record.getEarlierAttempts()) {
      return false;
    }
    try {
      return now - record.getDueTime() > LATE_MILLIS
          || after(series, Math.max(series.getOccurrence(), record.getDueTime()))
                  .orElse(Long.MAX_VALUE)
              <= now;
    } catch (IllegalArgumentException unknownZone) {
      return false;
    }
  }

  private static OptionalLong after(Recurrence series, long time) {
    long from = Math.max(time, series.getStartTime() - 1);
    OptionalLong next =
        series.hasCron()
            ? CronSchedule.parse(series.getCron().getExpression(), series.getCron().getZone())
                .next(from)
            : OptionalLong.of(
                from + 1 + Math.floorMod(series.getOccurrence() - from - 1, series.getInterval()));
    return next.isPresent() && isPastEnd(series, next.getAsLong()) ? OptionalLong.empty() : next;
  }
}
