/** The node's Ratis server, and its replica of each group. */
@NullMarked
package io.tickwell.server.raft;

import org.jspecify.annotations.NullMarked;
