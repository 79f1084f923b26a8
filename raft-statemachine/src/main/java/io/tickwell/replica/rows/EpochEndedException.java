package io.tickwell.replica.rows;

/** A leader tried to read after another took over. What it would see is no longer its to fire. */
public final class EpochEndedException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public EpochEndedException() {
    super("another leader has taken over");
  }
}
