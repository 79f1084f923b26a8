package io.tickwell.cli;

import com.google.gson.Gson;
import io.tickwell.client.Firing;
import io.tickwell.client.GiveUpException;
import io.tickwell.client.Handler;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.ProcessBuilder.Redirect;
import java.util.List;
import java.util.Map;

/**
 * Runs a shell command for a firing. What the task says reaches the command only as input and as
 * variables, so the shell never parses it.
 *
 * @param outputToStderr keeps the command's output out of a stream of JSON
 */
record ShellHandler(String script, boolean outputToStderr) implements Handler {
  /** EX_DATAERR of sysexits.h: the input is wrong, so no retry can help. */
  static final int GIVE_UP = 65;

  @Override
  public void handle(Firing firing) throws IOException, InterruptedException {
    if (firing.id().indexOf('\0') >= 0) {
      throw new IOException("its id holds a NUL, which no environment variable can");
    }
    ProcessBuilder builder =
        new ProcessBuilder("/bin/sh", "-c", "--", outputToStderr ? "exec >&2; " + script : script)
            .redirectOutput(Redirect.INHERIT)
            .redirectError(Redirect.INHERIT);
    builder.environment().putAll(variables(firing));
    Process process = builder.start();
    // A write to a full pipe ignores interrupts, and so would outlast the time limit.
    Thread feeder = new Thread(() -> feed(process, firing.data()), "payload-feeder");
    feeder.setDaemon(true);
    feeder.start();
    try {
      int status = process.waitFor();
      if (status == GIVE_UP) {
        throw new GiveUpException("the command gave up with status " + status);
      } else if (status != 0) {
        throw new IOException("the command exited with status " + status);
      }
    } catch (InterruptedException e) {
      kill(process);
      throw new IOException("the command ran out of time and was killed", e);
    }
  }

  private static Map<String, String> variables(Firing firing) {
    return Map.of(
        "TICKWELL_QUEUE", firing.queue(),
        "TICKWELL_TASK_ID", firing.id(),
        "TICKWELL_GENERATION", Long.toString(firing.generation()),
        "TICKWELL_FIRING_ID", firing.firingId(),
        "TICKWELL_DUE_TIME", firing.dueTime().toString(),
        "TICKWELL_ATTEMPT", Integer.toString(firing.attempt()),
        "TICKWELL_REDELIVERED", Boolean.toString(firing.redelivered()),
        "TICKWELL_HEADERS", new Gson().toJsonTree(firing.headers()).toString());
  }

  private static void feed(Process process, byte[] payload) {
    try (OutputStream input = process.getOutputStream()) {
      input.write(payload);
    } catch (IOException ignored) {
      // A command need not read its payload.
    }
  }

  /** The shell goes first, so that it starts nothing more. */
  private static void kill(Process shell) {
    List<ProcessHandle> children = shell.descendants().toList();
    shell.toHandle().destroyForcibly();
    children.forEach(ProcessHandle::destroyForcibly);
  }
}
