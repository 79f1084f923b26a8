package io.tickwell.server.leader.state;

/** A shard's part of the ring, in fractions of the whole. */
public record Arc(double start, double size) {
  public static final Arc WHOLE = new Arc(0, 1);
}
