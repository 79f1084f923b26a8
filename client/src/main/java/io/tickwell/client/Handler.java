package io.tickwell.client;

/** The code that a {@link Worker} runs for each due task, on several threads at once. */
@FunctionalInterface
public interface Handler {
  /** Returning finishes the task. Throwing anything makes it come again after a back-off. */
  void handle(Firing firing) throws Exception;
}
