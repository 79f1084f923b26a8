package io.tickwell.cli.text;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.ImmutableList;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Spans such as {@code 30m}, {@code 1h30m}, {@code 1.5 hours} and {@code PT30M}. */
public final class Durations {
  private static final Pattern PART = Pattern.compile("\\s*(\\d+(?:\\.\\d+)?)\\s*([a-z]+)");

  /** From the longest. Months have no one length, and are left out. */
  private enum Unit {
    YEAR(Duration.ofDays(365), "y", "year", "years"),
    WEEK(Duration.ofDays(7), "w", "week", "weeks"),
    DAY(Duration.ofDays(1), "d", "day", "days"),
    HOUR(Duration.ofHours(1), "h", "hr", "hrs", "hour", "hours"),
    MINUTE(Duration.ofMinutes(1), "m", "min", "mins", "minute", "minutes"),
    SECOND(Duration.ofSeconds(1), "s", "sec", "secs", "second", "seconds"),
    MILLISECOND(Duration.ofMillis(1), "ms", "millisecond", "milliseconds");

    private final long millis;
    private final ImmutableList<String> names;

    Unit(Duration length, String... names) {
      this.millis = length.toMillis();
      this.names = ImmutableList.copyOf(names);
    }
  }

  private static final ImmutableList<Unit> SHOWN =
      ImmutableList.of(Unit.DAY, Unit.HOUR, Unit.MINUTE, Unit.SECOND, Unit.MILLISECOND);

  private Durations() {}

  /** Rounds up to a millisecond. Throws {@link IllegalArgumentException}. */
  public static Duration parse(String typed) {
    String text = typed.strip();
    checkArgument(!text.startsWith("-"), "a duration cannot be negative");
    if (text.equals("0")) {
      return Duration.ZERO;
    }
    try {
      return Duration.ofMillis(text.startsWith("P") ? isoMillis(text) : sumOfParts(text));
    } catch (ArithmeticException e) {
      throw new IllegalArgumentException("'" + typed + "' is too long a duration", e);
    }
  }

  /** The two largest units of a span that is not negative, such as {@code 29m59s}. */
  public static String format(Duration span) {
    long millis = span.toMillis();
    for (int i = 0; i < SHOWN.size(); i++) {
      Unit unit = SHOWN.get(i);
      if (millis >= unit.millis) {
        long rest = millis % unit.millis;
        return part(millis, unit) + (rest == 0 ? "" : part(rest, SHOWN.get(i + 1)));
      }
    }
    return "0s";
  }

  /** Every unit of a span that is not negative, such as {@code 1h30m15s}. */
  public static String formatExactly(Duration span) {
    StringBuilder text = new StringBuilder();
    long rest = span.toMillis();
    for (Unit unit : SHOWN) {
      text.append(part(rest, unit));
      rest %= unit.millis;
    }
    return text.isEmpty() ? "0s" : text.toString();
  }

  private static String part(long millis, Unit unit) {
    return millis < unit.millis ? "" : millis / unit.millis + unit.names.get(0);
  }

  private static long isoMillis(String text) {
    try {
      Duration span = Duration.parse(text);
      checkArgument(!span.isNegative(), "a duration cannot be negative");
      return span.plus(ChronoUnit.MILLIS.getDuration()).minusNanos(1).toMillis();
    } catch (DateTimeParseException e) {
      throw notADuration(text);
    }
  }

  private static long sumOfParts(String text) {
    Matcher part = PART.matcher(text);
    BigDecimal millis = BigDecimal.ZERO;
    int position = 0;
    do {
      if (!part.region(position, text.length()).lookingAt()) {
        throw notADuration(text);
      }
      Unit unit =
          Stream.of(Unit.values())
              .filter(candidate -> candidate.names.contains(part.group(2)))
              .findFirst()
              .orElseThrow(() -> notADuration(text));
      millis = millis.add(new BigDecimal(part.group(1)).multiply(BigDecimal.valueOf(unit.millis)));
      position = part.end();
    } while (position < text.length());
    return millis.setScale(0, RoundingMode.CEILING).longValueExact();
  }

  private static IllegalArgumentException notADuration(String text) {
    return new IllegalArgumentException(
        "'%s' is not a duration; give a number and a unit (ms, s, m, h, d, w, y), as in 30s or 1h30m"
            .formatted(text));
  }
}
