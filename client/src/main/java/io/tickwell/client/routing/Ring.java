package io.tickwell.client.routing;

import io.tickwell.protocol.ShardTable;

/** The shards of one cluster. */
public record Ring(String clusterId, ShardTable shards) {}
