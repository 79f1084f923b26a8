/** Structures that one thread drives, on a simulated clock. */
@NullMarked
package io.tickwell.wheelbench.bare;

import org.jspecify.annotations.NullMarked;
