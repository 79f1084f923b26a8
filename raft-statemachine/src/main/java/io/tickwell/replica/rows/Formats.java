package io.tickwell.replica.rows;

import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Parser;
import java.io.UncheckedIOException;

/** The version of everything stored, and the reading of stored bytes. */
public final class Formats {
  public static final int VERSION = 1;

  private Formats() {}

  /** Refuses what a later release wrote, which this one might misread. */
  public static void requireReadable(int format, String what) {
    if (format > VERSION) {
      throw new IllegalStateException(
          "%s has format %d, but this release reads up to format %d; run a newer Tickwell"
              .formatted(what, format, VERSION));
    }
  }

  /** Whether a row with this {@code keep_until} no longer counts at this age. */
  public static boolean hasLapsed(long keepUntil, long age) {
    return keepUntil > 0 && keepUntil <= age;
  }

  public static <M> M parse(Parser<M> parser, byte[] bytes) {
    try {
      return parser.parseFrom(bytes);
    } catch (InvalidProtocolBufferException e) {
      throw new UncheckedIOException("a stored record is damaged", e);
    }
  }
}
