package io.tickwell.cli;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNullElse;

import com.google.protobuf.Timestamp;
import io.tickwell.cli.text.Instants;
import io.tickwell.client.Missed;
import io.tickwell.protocol.Times;
import io.tickwell.v1.AddTaskRequest;
import java.time.Duration;
import java.time.ZonedDateTime;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** When a new task fires. */
final class ScheduleOptions {
  static final String IN = "Fire after this long: 500ms, 30m, 1h30m, 2d.";
  static final String AT =
      "Fire at this time: 2030-01-31T09:00:00Z, '2030-01-31 09:00', 17:30, 'tomorrow 9:00'.";

  @Option(names = "--in", paramLabel = "DURATION", description = IN)
  private @Nullable Duration delay;

  @Option(names = "--at", paramLabel = "TIME", description = AT)
  private @Nullable String time;

  @Option(
      names = "--every",
      paramLabel = "DURATION",
      description = "Fire at this interval, first at --start or else one interval from now.")
  private @Nullable Duration interval;

  @Option(
      names = "--cron",
      paramLabel = "EXPR",
      description = "Fire on a cron schedule: '0 9 * * MON-FRI', @daily.")
  private @Nullable String cron;

  @Option(
      names = "--zone",
      paramLabel = "ZONE",
      description =
          "The zone of --cron and of times, such as Europe/Paris."
              + " Default: UTC with --cron, else this machine's.")
  private @Nullable String zone;

  @Option(names = "--start", paramLabel = "TIME", description = "No occurrence is before this.")
  private @Nullable String start;

  @Option(names = "--end", paramLabel = "TIME", description = "No occurrence is after this.")
  private @Nullable String end;

  @Option(
      names = "--missed",
      paramLabel = "POLICY",
      description = "For occurrences that could not fire in time: once (default), all or skip.")
  private @Nullable Missed missed;

  @Option(
      names = "--expire-after",
      paramLabel = "DURATION",
      description = "Start no attempt later than this after the due time.")
  private @Nullable Duration expireAfter;

  void applyTo(AddTaskRequest.Builder request, ZonedDateTime machineNow) {
    checkArgument(
        given(delay, time, interval, cron) == 1, "give one of --in, --at, --every and --cron");
    checkArgument(
        given(interval, cron) == 1 || given(start, end, missed) == 0,
        "--start, --end and --missed need --every or --cron");
    checkArgument(
        zone == null || given(time, cron, start, end) > 0,
        "--zone needs --at, --cron, --start or --end");
    ZonedDateTime now =
        Instants.inZone(cron == null ? zone : requireNonNullElse(zone, "UTC"), machineNow);
    if (delay != null) {
      request.setDelay(Times.toProto(delay));
    }
    if (time != null) {
      request.setDueTime(parse("--at", time, now));
    }
    if (interval != null) {
      request.setInterval(Times.toProto(interval));
    }
    if (cron != null) {
      request.getCronBuilder().setExpression(cron).setZone(requireNonNullElse(zone, ""));
    }
    if (start != null) {
      request.setStartTime(parse("--start", start, now));
    }
    if (end != null) {
      request.setEndTime(parse("--end", end, now));
    }
    if (missed != null) {
      request.setMissed(AddTaskRequest.Missed.valueOf(missed.name()));
    }
    if (expireAfter != null) {
      request.setExpireAfter(Times.toProto(expireAfter));
    }
  }

  private static long given(@Nullable Object... values) {
    return Stream.of(values).filter(Objects::nonNull).count();
  }

  private static Timestamp parse(String flag, String typed, ZonedDateTime now) {
    try {
      return Times.timestamp(Instants.parse(typed, now));
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(flag + ": " + e.getMessage(), e);
    }
  }
}
