/** Merges concurrent calls into batches for each shard, and keeps each task's calls in order. */
@NullMarked
package io.tickwell.client.batching;

import org.jspecify.annotations.NullMarked;
