/** Runs a shard's leader on a thread, between the clock, the Raft log and the network. */
@NullMarked
package io.tickwell.server.shard;

import org.jspecify.annotations.NullMarked;
