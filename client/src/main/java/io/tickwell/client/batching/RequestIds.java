package io.tickwell.client.batching;

import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;

/** Makes request ids that no client repeats, without drawing random bytes for each. */
public final class RequestIds {
  private final String prefix = UUID.randomUUID() + ".";
  private final AtomicLong count = new AtomicLong();

  public String next() {
    return prefix + Long.toString(count.incrementAndGet(), Character.MAX_RADIX);
  }
}
