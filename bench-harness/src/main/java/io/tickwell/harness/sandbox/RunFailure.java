package io.tickwell.harness.sandbox;

/** One run gave no answer. Others may still. */
public final class RunFailure extends Exception {
  private static final long serialVersionUID = 1;

  RunFailure(String reason) {
    super(reason);
  }
}
