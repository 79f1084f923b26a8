/** Rules that nodes and clients must agree on: keys, routing, tokens, limits and times. */
@NullMarked
package io.tickwell.protocol;

import org.jspecify.annotations.NullMarked;
