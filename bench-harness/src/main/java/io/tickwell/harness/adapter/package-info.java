/** Each peer, and Tickwell without its SDK, behind the workloads' interface. */
@NullMarked
package io.tickwell.harness.adapter;

import org.jspecify.annotations.NullMarked;
