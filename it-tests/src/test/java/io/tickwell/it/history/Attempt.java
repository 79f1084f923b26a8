package io.tickwell.it.history;

/**
 * One run of a handler, with times as in {@link Event}.
 *
 * @param last whether the handler succeeded or gave up, so that no retry should follow by itself
 */
public record Attempt(String firingId, long due, long start, long end, boolean last) {}
