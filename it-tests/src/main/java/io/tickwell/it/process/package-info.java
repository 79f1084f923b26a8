/** Finds, runs and waits for programs for tests, in this module and in deploy. */
@NullMarked
package io.tickwell.it.process;

import org.jspecify.annotations.NullMarked;
