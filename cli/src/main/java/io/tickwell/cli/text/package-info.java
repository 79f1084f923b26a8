/** Reads what people type, and writes what they read. Nothing here does I/O or reads a clock. */
@NullMarked
package io.tickwell.cli.text;

import org.jspecify.annotations.NullMarked;
