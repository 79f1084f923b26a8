/** The gRPC services: they check a call, split it by shard, and get each part to its leader. */
@NullMarked
package io.tickwell.server.api;

import org.jspecify.annotations.NullMarked;
