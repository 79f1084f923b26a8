/** {@code bench/compare}: the same workloads on Tickwell and its peers, in turn. */
@NullMarked
package io.tickwell.harness.compare;

import org.jspecify.annotations.NullMarked;
