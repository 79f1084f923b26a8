package io.tickwell.client;

import java.time.Duration;

/**
 * A queue's counts.
 *
 * @param scheduled tasks waiting for their due time, a retry or a worker
 * @param firing tasks that a worker has
 * @param dead tasks whose last attempt failed
 * @param oldestOverdue how long the oldest due task has waited for a worker; zero if none is
 */
public record QueueStats(long scheduled, long firing, long dead, Duration oldestOverdue) {}
