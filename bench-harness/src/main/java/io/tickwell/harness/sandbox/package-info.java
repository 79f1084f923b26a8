/** Gives each run its own JVM, network and directory, and leaves nothing behind. */
@NullMarked
package io.tickwell.harness.sandbox;

import org.jspecify.annotations.NullMarked;
