/**
 * What a leader knows of its shard: committed rows, plus its own decisions that are on their way.
 */
@NullMarked
package io.tickwell.server.leader.state;

import org.jspecify.annotations.NullMarked;
