/** The scenario of {@code tickwell demo}. */
@NullMarked
package io.tickwell.bench.demo;

import org.jspecify.annotations.NullMarked;
