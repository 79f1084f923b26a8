/** Timers that any thread may use, with a thread of their own and the real clock. */
@NullMarked
package io.tickwell.wheelbench.threaded;

import org.jspecify.annotations.NullMarked;
