package io.tickwell.server.shard;

import io.tickwell.server.clock.ClusterClock;
import io.tickwell.server.leader.state.LeaderSettings;
import java.util.concurrent.Executor;
import java.util.function.Consumer;

/**
 * What all of a node's shards run with.
 *
 * @param replies completes large answers, so that encoding them holds up no due task
 * @param onFailure told of a fault after which the node must stop
 */
public record ShardContext(
    LeaderSettings settings,
    ClusterClock clock,
    Executor replies,
    Readers readers,
    Consumer<Throwable> onFailure) {}
