package io.tickwell.client;

/** The code that a {@link Worker} runs for each due task, on several threads at once. */
@FunctionalInterface
public interface Handler {
  /**
   * Returning finishes the task. Throwing makes it come again after a back-off, unless what is
   * thrown is a {@link RetryAfterException} or a {@link GiveUpException}.
   */
  void handle(Firing firing) throws Exception;
}
