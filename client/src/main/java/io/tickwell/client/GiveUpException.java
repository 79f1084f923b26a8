package io.tickwell.client;

import org.jspecify.annotations.Nullable;

/**
 * A {@link Handler} throws this when no retry can help. The task is dead at once, with the reason
 * as its last error. A series goes on to its next occurrence.
 */
public class GiveUpException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public GiveUpException(String reason) {
    this(reason, null);
  }

  public GiveUpException(String reason, @Nullable Throwable cause) {
    super(reason, cause);
  }
}
