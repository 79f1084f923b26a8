package io.tickwell.client;

import com.google.common.base.CharMatcher;

/** Keeps other people's text from steering a terminal or forging a log line. */
final class PlainText {
  private PlainText() {}

  static String of(String text) {
    return CharMatcher.javaIsoControl().replaceFrom(text, '?');
  }
}
