package io.tickwell.replica.rows;

/** A leader's view can no longer be trusted: another may have taken over, or an entry be lost. */
public final class EpochEndedException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public EpochEndedException() {
    super("the epoch has ended");
  }
}
