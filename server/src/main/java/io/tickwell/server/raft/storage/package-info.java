/**
 * Checks a replica's files before Ratis opens them, and keeps one that has lost state from voting.
 */
@NullMarked
package io.tickwell.server.raft.storage;

import org.jspecify.annotations.NullMarked;
