/** Cluster time: the wall clock that a majority of the nodes agree on. */
@NullMarked
package io.tickwell.server.clock;

import org.jspecify.annotations.NullMarked;
