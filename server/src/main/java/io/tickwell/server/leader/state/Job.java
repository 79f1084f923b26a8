package io.tickwell.server.leader.state;

/** Work that may be too long for one step of the leader. */
public interface Job {
  /** Does a little of it, starting with room in the journal, and returns whether it is finished. */
  boolean step();
}
