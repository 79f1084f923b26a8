/** What the wheel's benchmarks share, and the table of their results. */
@NullMarked
package io.tickwell.wheelbench;

import org.jspecify.annotations.NullMarked;
