package io.tickwell.harness.sandbox;

import java.nio.file.Path;

/** A record of what to do in a {@link Sandbox}. It and its answer travel as JSON. */
public interface Job<T> {
  /** Starts servers in {@code directory} and measures them. Whatever it leaves running is ended. */
  T run(Path directory) throws Exception;
}
