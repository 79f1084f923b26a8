package io.tickwell.client.routing;

/**
 * Where to send a call.
 *
 * @param address a node that has answered as a member of the cluster
 * @param direct whether it is the shard's leader, and not a node that forwards
 */
public record Route(String address, boolean direct) {}
