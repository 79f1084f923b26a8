package io.tickwell.bench.load;

import java.util.stream.IntStream;

/** The tasks numbered from {@code from} up to, but not including, {@code to}. */
public record Batch(int from, int to) {
  public IntStream numbers() {
    return IntStream.range(from, to);
  }
}
