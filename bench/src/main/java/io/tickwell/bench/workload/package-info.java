/** The workloads of {@code tickwell bench}. */
@NullMarked
package io.tickwell.bench.workload;

import org.jspecify.annotations.NullMarked;
