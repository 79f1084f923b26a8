/** What applies to a queue on every shard: settings, purges and shared limits. */
@NullMarked
package io.tickwell.server.leader.control;

import org.jspecify.annotations.NullMarked;
