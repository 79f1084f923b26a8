package io.tickwell.cli.text;

import java.util.List;
import java.util.regex.Pattern;

/** Keeps webhook secrets out of error messages, which quote what was typed. */
public final class Secrets {
  private static final String HIDDEN = "(hidden)";
  private static final Pattern SECRET = Pattern.compile("(?i)whsec_[\\w+/=-]{4,}");

  /** Loose, since it is a misspelt flag that gets its value quoted. */
  private static final Pattern FLAG = Pattern.compile("(?i)-.*(secr|hook.?s).*");

  private Secrets() {}

  /** Hides whatever looks like a secret. */
  public static String hide(String message) {
    return SECRET.matcher(message).replaceAll(HIDDEN);
  }

  /** Hides the values that follow a secret's flag, whatever they look like. */
  public static String hideValues(String message, List<String> arguments) {
    String safe = message;
    boolean afterFlag = false;
    for (String argument : arguments) {
      int equals = argument.indexOf('=');
      String name = equals < 0 ? argument : argument.substring(0, equals);
      if (FLAG.matcher(name).matches()) {
        afterFlag = true;
        safe = equals < 0 ? safe : hideQuoted(safe, argument.substring(equals + 1));
      } else if (argument.startsWith("--")) {
        afterFlag = false;
      } else if (afterFlag) {
        safe = hideQuoted(safe, argument);
      }
    }
    return safe;
  }

  private static String hideQuoted(String message, String value) {
    return message
        .replace("'" + value + "'", "'" + HIDDEN + "'")
        .replace("=" + value + "'", "=" + HIDDEN + "'");
  }
}
