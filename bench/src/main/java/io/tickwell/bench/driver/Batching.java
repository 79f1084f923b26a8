package io.tickwell.bench.driver;

/** How a system is loaded: by this many threads, each with one batch of up to this size. */
public record Batching(int senders, int size) {
  public static final Batching STANDARD = new Batching(4, 500);
}
