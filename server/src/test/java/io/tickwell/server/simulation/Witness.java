package io.tickwell.server.simulation;

import io.tickwell.v1.Firing;

/** Sees each run of a handler. */
interface Witness {
  /** One run. */
  interface Handling {
    void end(boolean success);
  }

  Handling started(Firing firing);

  /** A worker has failed, so a task may run twice. */
  void excuseRepeats();
}
