/** A node: its settings, and the assembly of its parts. */
@NullMarked
package io.tickwell.server;

import org.jspecify.annotations.NullMarked;
