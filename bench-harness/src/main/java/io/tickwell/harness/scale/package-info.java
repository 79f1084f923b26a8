/** {@code bench/scale}: Tickwell with very many tasks, odd shapes, and just after a start. */
@NullMarked
package io.tickwell.harness.scale;

import org.jspecify.annotations.NullMarked;
