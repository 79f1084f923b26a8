/** Carries Ratis's calls between nodes on plain blocking sockets. */
@NullMarked
package io.tickwell.server.raft.transport;

import org.jspecify.annotations.NullMarked;
