package io.tickwell.harness.compare;

import static com.google.common.base.Preconditions.checkState;

import java.util.LinkedHashMap;
import java.util.Map;

/** A trial's server processes. Two replicas of three still answer, and at less cost. */
final class Servers {
  private final Map<ProcessHandle, String> names = new LinkedHashMap<>();

  void watch(ProcessHandle server) {
    names.put(server, server.info().commandLine().orElse("process " + server.pid()));
  }

  void checkRunning() {
    // An orphan that nobody reaps counts as alive, but has no command.
    names.forEach(
        (server, name) ->
            checkState(
                server.isAlive() && server.info().command().isPresent(),
                "a server ended during the run: %s",
                name));
  }
}
