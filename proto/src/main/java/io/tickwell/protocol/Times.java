package io.tickwell.protocol;

import com.google.protobuf.Duration;
import com.google.protobuf.Timestamp;
import java.time.Instant;

/** Converts the API's times and spans. Going to milliseconds rounds up, so nothing is early. */
public final class Times {
  private static final int NANOS_PER_MILLI = 1_000_000;

  private Times() {}

  public static Timestamp timestamp(long millis) {
    return Timestamp.newBuilder()
        .setSeconds(Math.floorDiv(millis, 1000))
        .setNanos(Math.floorMod(millis, 1000) * NANOS_PER_MILLI)
        .build();
  }

  public static Timestamp timestamp(Instant time) {
    return Timestamp.newBuilder()
        .setSeconds(time.getEpochSecond())
        .setNanos(time.getNano())
        .build();
  }

  public static Instant instant(Timestamp time) {
    return Instant.ofEpochSecond(time.getSeconds(), time.getNanos());
  }

  public static Duration toProto(java.time.Duration span) {
    // Protobuf wants both parts to have one sign; java.time keeps the nanoseconds positive.
    boolean borrow = span.isNegative() && span.getNano() > 0;
    return Duration.newBuilder()
        .setSeconds(span.getSeconds() + (borrow ? 1 : 0))
        .setNanos(span.getNano() - (borrow ? 1_000_000_000 : 0))
        .build();
  }

  public static java.time.Duration toJava(Duration span) {
    return java.time.Duration.ofSeconds(span.getSeconds(), span.getNanos());
  }

  public static long millis(Timestamp time) {
    return millis(time.getSeconds(), time.getNanos());
  }

  public static long millis(Duration span) {
    return millis(span.getSeconds(), span.getNanos());
  }

  /** The first whole millisecond that is at least {@code delay} after {@code micros}. */
  public static long millisAfter(long micros, Duration delay) {
    return micros / 1000 + millis(delay.getSeconds(), delay.getNanos() + micros % 1000 * 1000);
  }

  private static long millis(long seconds, long nanos) {
    return seconds * 1000 - Math.floorDiv(-nanos, NANOS_PER_MILLI);
  }
}
