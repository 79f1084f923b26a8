package io.tickwell.server.shard;

import java.time.Instant;

/** The time by which tasks are due. */
public interface WallClock {
  /** The machine's clock. */
  WallClock SYSTEM =
      () -> {
        Instant now = Instant.now();
        return now.getEpochSecond() * 1_000_000 + now.getNano() / 1000;
      };

  /** Microseconds since 1970. */
  long micros();
}
