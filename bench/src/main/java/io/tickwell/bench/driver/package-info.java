/** The interface through which the workloads drive a system, and its form for Tickwell's SDK. */
@NullMarked
package io.tickwell.bench.driver;

import org.jspecify.annotations.NullMarked;
