/** A hierarchical timing wheel, free of threads and clocks. */
@NullMarked
package io.tickwell.wheel;

import org.jspecify.annotations.NullMarked;
