/** Hands due tasks to workers, and decides what becomes of each attempt. */
@NullMarked
package io.tickwell.server.leader.delivery;

import org.jspecify.annotations.NullMarked;
