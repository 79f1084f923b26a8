package io.tickwell.cron;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;

/** Errors that name the setting, and quote only a short, printable part of what was sent. */
final class Refusals {
  private static final int QUOTED_CHARACTERS = 40;
  private static final CharMatcher UNPRINTABLE = CharMatcher.inRange(' ', '~').negate();

  private Refusals() {}

  static IllegalArgumentException expression(String cause) {
    return new IllegalArgumentException("cron.expression " + cause);
  }

  static IllegalArgumentException zone(String zone) {
    return new IllegalArgumentException(
        "cron.zone " + quote(zone) + " is not a time zone, such as Europe/Paris or UTC");
  }

  static String quote(String text) {
    return "'" + UNPRINTABLE.replaceFrom(Ascii.truncate(text, QUOTED_CHARACTERS, "..."), '?') + "'";
  }
}
