package io.tickwell.replica.disk;

import java.io.IOException;

/** Stored bytes are wrong or missing. Unlike other failures of I/O, trying again cannot help. */
public final class DamageException extends IOException {
  /** A file left in a replica's directory when damage is found, for the next start to act on. */
  public static final String MARKER = "damaged";

  private static final long serialVersionUID = 1;

  public DamageException(String message) {
    super(message);
  }
}
