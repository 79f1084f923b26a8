/** Counts what a cluster did with its tasks, and how late. */
@NullMarked
package io.tickwell.bench.measure;

import org.jspecify.annotations.NullMarked;
