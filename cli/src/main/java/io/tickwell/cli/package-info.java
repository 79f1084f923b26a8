/** The {@code tickwell} command: one class for each subcommand, and what they share. */
@NullMarked
package io.tickwell.cli;

import org.jspecify.annotations.NullMarked;
