package io.tickwell.cli.text;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Throwables;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Times such as {@code 2030-01-31T09:00:00Z}, {@code 2030-01-31 09:00} and {@code 17:30}. */
public final class Instants {
  private static final Pattern TIME =
      Pattern.compile(
          """
          (?<day> \\d{4}-\\d\\d-\\d\\d | today | tomorrow )? (?: (?<=\\d)T | \\s* )
          (?: (?<clock> \\d\\d?:\\d\\d (?: :\\d\\d (?:\\.\\d+)? )? ) \\s*
              (?<offset> Z | UTC | [+-]\\d\\d (?: :?\\d\\d )? )? )?
          """,
          Pattern.COMMENTS | Pattern.CASE_INSENSITIVE);
  private static final Pattern UNIX_SECONDS = Pattern.compile("@\\d{1,16}");

  private Instants() {}

  /**
   * Reads a time. Without an offset it is in the zone of {@code now}; without a day it is the next
   * time that clocks show it. Throws {@link IllegalArgumentException}.
   */
  public static Instant parse(String typed, ZonedDateTime now) {
    String text = typed.strip();
    if (text.equalsIgnoreCase("now")) {
      return now.toInstant();
    }
    if (UNIX_SECONDS.matcher(text).matches()) {
      return Instant.ofEpochSecond(Long.parseLong(text.substring(1)));
    }
    Matcher time = TIME.matcher(text.toUpperCase(Locale.ROOT));
    checkArgument(
        !text.isEmpty() && time.matches(),
        "'%s' is not a time; write it like 2030-01-31T09:00:00Z, '2030-01-31 09:00', 17:30,"
            + " 'tomorrow 9:00' or @UNIX_SECONDS",
        typed);
    try {
      return resolve(time, now);
    } catch (DateTimeException e) {
      Throwable cause = e instanceof DateTimeParseException ? Throwables.getRootCause(e) : e;
      throw new IllegalArgumentException(
          "'%s' is not a time: %s".formatted(typed, cause.getMessage()), e);
    }
  }

  /** The same instant in the zone that {@code --zone} names, if it is given. */
  public static ZonedDateTime inZone(@Nullable String zone, ZonedDateTime now) {
    try {
      return zone == null ? now : now.withZoneSameInstant(ZoneId.of(zone));
    } catch (DateTimeException e) {
      throw new IllegalArgumentException(
          "--zone '" + zone + "' is not a time zone, such as Europe/Paris or UTC", e);
    }
  }

  /** RFC 3339 in UTC, and how far it is from now. */
  public static String format(Instant time, Instant now) {
    String distance = Durations.format(Duration.between(now, time).abs());
    return time + (time.isAfter(now) ? " (in " + distance + ")" : " (" + distance + " ago)");
  }

  private static Instant resolve(Matcher time, ZonedDateTime now) {
    String offset = time.group("offset");
    ZoneId zone = offset == null ? now.getZone() : ZoneId.of(offset);
    LocalDateTime localNow = now.withZoneSameInstant(zone).toLocalDateTime();
    String day = time.group("day");
    LocalDate date =
        switch (requireNonNullElse(day, "TODAY")) {
          case "TODAY" -> localNow.toLocalDate();
          case "TOMORROW" -> localNow.toLocalDate().plusDays(1);
          default -> LocalDate.parse(day);
        };
    String clock = time.group("clock");
    if (clock == null) {
      return date.atStartOfDay(zone).toInstant();
    }
    LocalDateTime local =
        date.atTime(LocalTime.parse(clock.charAt(1) == ':' ? "0" + clock : clock));
    return exactly(day == null && local.isBefore(localNow) ? local.plusDays(1) : local, zone);
  }

  /** A guess at a daylight-saving change could be an hour early. */
  private static Instant exactly(LocalDateTime local, ZoneId zone) {
    List<ZoneOffset> offsets = zone.getRules().getValidOffsets(local);
    checkArgument(!offsets.isEmpty(), "clocks in %s skip %s", zone, local);
    checkArgument(
        offsets.size() == 1, "clocks in %s show %s twice; add an offset: %s", zone, local, offsets);
    return local.toInstant(offsets.get(0));
  }
}
