/**
 * Every decision about one shard. It is given the time, randomness and messages, and does no I/O.
 */
@NullMarked
package io.tickwell.server.leader;

import org.jspecify.annotations.NullMarked;
