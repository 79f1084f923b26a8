/**
 * Who is in the cluster, which shards each node holds and leads, and what a node knows of the
 * others.
 */
@NullMarked
package io.tickwell.server.cluster;

import org.jspecify.annotations.NullMarked;
