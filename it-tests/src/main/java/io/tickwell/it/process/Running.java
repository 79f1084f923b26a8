package io.tickwell.it.process;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.fail;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** A started program. Closing it kills it and whatever it started. */
public final class Running implements AutoCloseable {
  private static final long LIMIT_SECONDS = 240;

  private final List<String> command;
  private final Path out;
  private final Path err;
  private final Process process;

  Running(ProcessBuilder builder) {
    command = builder.command();
    try {
      out = Files.createTempFile("tickwell-test", ".out");
      err = Files.createTempFile("tickwell-test", ".err");
      builder.redirectInput(new File("/dev/null"));
      process = builder.redirectOutput(out.toFile()).redirectError(err.toFile()).start();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public ProcessHandle handle() {
    return process.toHandle();
  }

  /** The standard output so far. */
  public String out() {
    return read(out);
  }

  /** The standard error so far. */
  public String err() {
    return read(err);
  }

  /** Waits for the program to end. */
  public Finished finish() {
    try {
      if (!process.waitFor(LIMIT_SECONDS, TimeUnit.SECONDS)) {
        fail("%s did not end; it printed:%n%s%s".formatted(command, out(), err()));
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException(e);
    }
    return new Finished(command, process.exitValue(), out(), err());
  }

  /** Sends SIGTERM and waits for the program to end. */
  public Finished stop() {
    process.destroy();
    return finish();
  }

  @Override
  public void close() {
    if (process.isAlive()) {
      List<ProcessHandle> descendants = process.descendants().toList();
      process.destroyForcibly();
      descendants.forEach(ProcessHandle::destroyForcibly);
      process.onExit().join();
    }
    try {
      Files.deleteIfExists(out);
      Files.deleteIfExists(err);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String read(Path file) {
    try {
      // Unlike Files.readString, this accepts a character that is half written.
      return new String(Files.readAllBytes(file), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
