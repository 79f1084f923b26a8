/** Makes tasks and sends them to a system, at full speed or at a fixed rate. */
@NullMarked
package io.tickwell.bench.load;

import org.jspecify.annotations.NullMarked;
