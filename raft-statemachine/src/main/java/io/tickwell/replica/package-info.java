/** One replica of a shard or of the catalog, as Ratis sees it. */
@NullMarked
package io.tickwell.replica;

import org.jspecify.annotations.NullMarked;
