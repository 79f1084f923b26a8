/** Applies entries to the memory layers that stand in front of the disk. Does no I/O. */
@NullMarked
package io.tickwell.replica.memory;

import org.jspecify.annotations.NullMarked;
