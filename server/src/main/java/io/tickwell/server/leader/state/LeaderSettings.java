package io.tickwell.server.leader.state;

import io.tickwell.v1.QueueSettings;

/**
 * What a node allows the leader of one shard.
 *
 * @param hotBytes memory for tasks that are paged in, shared among the queues that have workers
 * @param heldTasks how many firings may be out at once; one queue may have half of them
 * @param firingGapMicros the least time between entries while tasks are firing
 */
public record LeaderSettings(
    long hotBytes, int heldTasks, long firingGapMicros, QueueSettings queueDefaults) {}
