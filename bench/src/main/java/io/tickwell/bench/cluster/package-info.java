/** Clusters of real node processes on this machine, for the demo and for tests. */
@NullMarked
package io.tickwell.bench.cluster;

import org.jspecify.annotations.NullMarked;
