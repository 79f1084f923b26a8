/** Internal: finds shard leaders, and retries calls through failovers. */
@NullMarked
package io.tickwell.client.routing;

import org.jspecify.annotations.NullMarked;
