package io.tickwell.cli.text;

import com.google.common.base.CharMatcher;
import java.util.HexFormat;

/** Keeps users' text from breaking a line, moving the cursor or passing for something else. */
public final class Escapes {
  private Escapes() {}

  /** One line. It leaves JSON valid and its meaning unchanged. */
  public static String line(String text) {
    StringBuilder escaped = new StringBuilder(text.length());
    text.codePoints().forEach(character -> append(escaped, character));
    return escaped.toString();
  }

  /** A JSON string. */
  public static String quoted(String text) {
    return '"' + line(text.replace("\\", "\\\\").replace("\"", "\\\"")) + '"';
  }

  /** The text itself if it is one plain word, else {@link #quoted}. */
  public static String word(String text) {
    String quoted = quoted(text);
    boolean plain =
        !text.isEmpty()
            && quoted.length() == text.length() + 2
            && CharMatcher.whitespace().matchesNoneOf(text);
    return plain ? text : quoted;
  }

  private static void append(StringBuilder escaped, int character) {
    switch (character) {
      case '\n' -> escaped.append("\\n");
      case '\r' -> escaped.append("\\r");
      case '\t' -> escaped.append("\\t");
      default -> {
        if (isVisible(character)) {
          escaped.appendCodePoint(character);
        } else {
          for (char unit : Character.toChars(character)) {
            escaped.append("\\u").append(HexFormat.of().toHexDigits(unit));
          }
        }
      }
    }
  }

  private static boolean isVisible(int character) {
    return switch (Character.getType(character)) {
      case Character.CONTROL,
          Character.FORMAT,
          Character.SURROGATE,
          Character.LINE_SEPARATOR,
          Character.PARAGRAPH_SEPARATOR ->
          false;
      default -> true;
    };
  }
}
