package io.tickwell.server.leader.state;

/** How soon the open entry must go to the log, least urgent first. */
public enum Urgency {
  /** It is empty. */
  NONE,
  /** Nobody is held up, so it can wait for company. */
  LAZY,
  /** A caller waits for it. */
  CALL,
  /** A due task waits for it. */
  FIRING
}
