package io.tickwell.bench.driver;

/** A task as any timer system can take it. */
@SuppressWarnings("ArrayRecordComponent") // A copy or a wrapper would be measured too.
public record Timer(String id, long dueMillis, byte[] payload) {}
