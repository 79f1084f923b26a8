package io.tickwell.bench.load;

import java.time.Instant;

/** This machine's time, against which lateness is measured. */
final class WallClock {
  private WallClock() {}

  static long micros() {
    Instant now = Instant.now();
    return now.getEpochSecond() * 1_000_000 + now.getNano() / 1_000;
  }
}
