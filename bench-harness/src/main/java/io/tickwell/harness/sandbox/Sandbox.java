package io.tickwell.harness.sandbox;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.base.Stopwatch;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import com.sun.security.auth.module.UnixSystem;
import io.tickwell.bench.cluster.TetheredProcess;
import io.tickwell.cli.text.Durations;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileStore;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import picocli.CommandLine.Option;

/**
 * Runs each job in a new JVM and directory, and in new network and process namespaces. So a job
 * reaches only its own loopback, and the kernel ends its servers when it ends.
 */
public final class Sandbox {
  private static final long DISK_RESERVE_BYTES = 4L << 30;
  private static final int LOG_LINES = 10;

  /** What bin/tickwell gives {@code tickwell bench} on a few cores, with the heap touched first. */
  private static final String CLIENT_FLAGS =
      "-Xms1g -Xmx1g -XX:NewRatio=3 -XX:+AlwaysPreTouch -XX:+UseG1GC"
          + " -XX:-ClassUnloadingWithConcurrentMark -XX:MetaspaceSize=128m -XX:TieredStopAtLevel=1 -XX:CompileThresholdScaling=0.1"
          + " -XX:MaxTenuringThreshold=1 -XX:+UseTransparentHugePages";

  @Option(
      names = "--data",
      paramLabel = "DIRECTORY",
      description = "Where each run makes its directory. Default: ${DEFAULT-VALUE}.")
  private Path data = Path.of("/var/tmp");

  @Option(
      names = "--client-flags",
      paramLabel = "FLAGS",
      description = "The JVM flags of every client. Default: ${DEFAULT-VALUE}.")
  private String clientFlags = CLIENT_FLAGS;

  /** What a reader of the figures has to know about the runs. */
  public Map<String, String> conditions() {
    Map<String, String> conditions = new LinkedHashMap<>();
    conditions.put("java", Runtime.version().toString());
    conditions.put("cores", Integer.toString(Runtime.getRuntime().availableProcessors()));
    conditions.put("clientFlags", clientFlags);
    for (String variable : List.of("TICKWELL_JAVA_OPTS", "JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS")) {
      conditions.compute(variable, (name, absent) -> System.getenv(name));
    }
    return conditions;
  }

  /** Throws {@link IllegalArgumentException} unless runs can be made in the data directory. */
  public void check() throws IOException {
    checkArgument(Files.isDirectory(data), "--data %s is not a directory", data);
    checkArgument(Files.isWritable(data), "--data %s is not writable", data);
    checkArgument(
        !Files.getFileStore(data).type().equals("tmpfs"),
        "--data %s is in memory, where a sync is free",
        data);
  }

  /** Ends the job at the time limit, or when the disk is nearly full. */
  public <T> T run(Job<T> job, Class<T> answer, Duration limit)
      throws IOException, InterruptedException, RunFailure {
    check();
    FileStore disk = Files.getFileStore(data);
    try (Run run = new Run()) {
      Process process = run.start(job);
      Stopwatch stopwatch = Stopwatch.createStarted();
      while (!process.waitFor(1, TimeUnit.SECONDS)) {
        if (stopwatch.elapsed().compareTo(limit) > 0) {
          throw run.failure("not done within " + Durations.format(limit));
        }
        if (disk.getUsableSpace() < DISK_RESERVE_BYTES) {
          throw run.failure(
              "less than %d GiB is free in %s".formatted(DISK_RESERVE_BYTES >> 30, data));
        }
      }
      return Json.GSON.fromJson(run.answer(process.exitValue()), answer);
    }
  }

  private List<String> command(Job<?> job, Path directory) {
    List<String> command =
        new ArrayList<>(List.of("unshare", "--net", "--pid", "--mount-proc", "--kill-child"));
    if (new UnixSystem().getUid() != 0) {
      command.add("--map-root-user");
    }
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    Splitter.on(' ').omitEmptyStrings().split(clientFlags).forEach(command::add);
    command.addAll(
        List.of(
            "-XX:+ExitOnOutOfMemoryError",
            "--enable-native-access=ALL-UNNAMED",
            "-Dsun.misc.unsafe.memory.access=allow",
            "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn",
            "-Dorg.slf4j.simpleLogger.log.io.tickwell=warn",
            // Netty would warn that loopback has no hardware address.
            "-Dio.grpc.netty.shaded.io.netty.machineId=02:00:00:00:00:01",
            "-Duser.home=" + directory,
            "-D" + Checkout.PROPERTY + "=" + Checkout.root(),
            "-cp",
            System.getProperty("java.class.path"),
            JobMain.class.getName(),
            directory.toString(),
            job.getClass().getName(),
            Json.GSON.toJson(job)));
    return command;
  }

  /** One job's processes and files, which are removed after Ctrl-C too. */
  private final class Run implements AutoCloseable {
    private final Path directory =
        Files.createTempDirectory(data, "tickwell-bench-").toAbsolutePath();
    private final List<Process> started = new ArrayList<>();
    private final Thread hook = new Thread(this::removeAndHalt);

    Run() throws IOException {
      Runtime.getRuntime().addShutdownHook(hook);
    }

    synchronized Process start(Job<?> job) throws IOException {
      // In a session of its own, so that Ctrl-C reaches only us and is not taken for its failure.
      List<String> command = new ArrayList<>(List.of("setsid"));
      command.addAll(command(job, directory));
      Process process = TetheredProcess.start(new ProcessBuilder(command).inheritIO());
      started.add(process);
      return process;
    }

    synchronized String answer(int status) throws IOException, RunFailure {
      if (status == 0) {
        return Files.readString(directory.resolve(JobMain.ANSWER));
      }
      Path reason = directory.resolve(JobMain.FAILURE);
      throw failure(
          Files.exists(reason) ? Files.readString(reason) : "its JVM exited with " + status);
    }

    /** Shows the end of each server's log, which is about to be removed. */
    synchronized RunFailure failure(String reason) throws IOException {
      try (DirectoryStream<Path> logs = Files.newDirectoryStream(directory, "*.log")) {
        for (Path log : logs) {
          List<String> lines = new String(Files.readAllBytes(log), UTF_8).lines().toList();
          lines
              .subList(Math.max(0, lines.size() - LOG_LINES), lines.size())
              .forEach(line -> System.err.println(log.getFileName() + ": " + line));
        }
      }
      return new RunFailure(reason);
    }

    @Override
    public synchronized void close() {
      remove();
      Runtime.getRuntime().removeShutdownHook(hook);
    }

    /** Keeps the lock to the end, so that the main thread starts nothing more. */
    private synchronized void removeAndHalt() {
      remove();
      Runtime.getRuntime().halt(1);
    }

    private void remove() {
      for (Process unshare : started) {
        // The namespace's first process is the last to go, and unshare waits for it.
        unshare.children().forEach(ProcessHandle::destroy);
        while (unshare.onExit().completeOnTimeout(unshare, 2, TimeUnit.SECONDS).join().isAlive()) {
          unshare.children().forEach(ProcessHandle::destroyForcibly);
        }
      }
      try {
        if (Files.exists(directory)) {
          MoreFiles.deleteRecursively(directory, RecursiveDeleteOption.ALLOW_INSECURE);
        }
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }
}
