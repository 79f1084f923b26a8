package io.tickwell.server;

/** A node could not start. The message is one line that says why. */
public final class StartupException extends Exception {
  private static final long serialVersionUID = 1;

  StartupException(String message, Throwable cause) {
    super(message, cause);
  }
}
