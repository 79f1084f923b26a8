package io.tickwell.client.routing;

import java.util.concurrent.ThreadLocalRandom;

/** Pauses that double up to a limit, less up to a quarter so that clients drift apart. */
public record Backoff(long firstMillis, long longestMillis) {
  /** The pause after this many earlier ones. */
  public long millis(int earlier) {
    long pause = Math.min(longestMillis, firstMillis << Math.min(earlier, 20));
    return pause - ThreadLocalRandom.current().nextLong(pause / 4 + 1);
  }
}
