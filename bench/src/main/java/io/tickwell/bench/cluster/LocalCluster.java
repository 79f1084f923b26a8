package io.tickwell.bench.cluster;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkState;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Streams;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.ProcessBuilder.Redirect;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/**
 * Nodes {@code n1}, {@code n2} and so on, each a real process on loopback. A node's data is in
 * {@code DIRECTORY/ID} and its output in {@code DIRECTORY/ID.log}. Safe for several threads.
 */
public final class LocalCluster implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofMinutes(2);
  private static final int POLL_MILLIS = 50;
  private static final int PROBE_MILLIS = 2_000;

  private final Path launcher;
  private final Path directory;
  private final Map<String, String> environment;
  private final Map<String, PortBlock> ports = new LinkedHashMap<>();
  private final Map<String, Process> processes = new HashMap<>();
  private boolean closed;

  private LocalCluster(Path launcher, Path directory, Map<String, String> environment) {
    this.launcher = launcher;
    this.directory = directory;
    this.environment = Map.copyOf(environment);
  }

  /** Starts the nodes with {@code launcher}, a {@code bin/tickwell}, and does not wait for them. */
  public static LocalCluster start(Path launcher, Path directory, int size) throws IOException {
    return start(launcher, directory, size, Map.of());
  }

  /** As {@link #start(Path, Path, int)}, with more environment variables for every node. */
  public static LocalCluster start(
      Path launcher, Path directory, int size, Map<String, String> environment) throws IOException {
    checkArgument(size > 0, "a cluster needs at least one node");
    LocalCluster cluster = new LocalCluster(launcher, directory, environment);
    try {
      Files.createDirectories(directory);
      for (int number = 1; number <= size; number++) {
        cluster.ports.put("n" + number, PortBlock.reserve());
      }
      for (String id : cluster.nodeIds()) {
        cluster.start(id);
      }
    } catch (IOException e) {
      cluster.close();
      throw e;
    }
    return cluster;
  }

  /** Starts a node that is down, on its old ports and data, and does not wait for it. */
  public synchronized void start(String id) throws IOException {
    checkState(!closed, "the cluster is closed");
    checkState(!isRunning(id), "%s is already running", id);
    ProcessBuilder builder =
        new ProcessBuilder(
                launcher.toString(),
                "serve",
                "--node-id=" + id,
                "--data=" + dataDirectory(id),
                "--listen=" + address(id),
                "--peers=" + peers())
            .redirectErrorStream(true)
            .redirectOutput(Redirect.appendTo(log(id).toFile()));
    builder.environment().keySet().removeIf(LocalCluster::configuresANode);
    builder.environment().putAll(environment);
    processes.put(id, TetheredProcess.start(builder));
  }

  /** Sends SIGKILL to all of these nodes, then waits until they are gone. */
  public void kill(String... ids) {
    kill(Stream.of(ids).map(this::process).toList());
  }

  /** Sends SIGKILL to every node, then waits until they are gone. */
  public synchronized void killAll() {
    kill(processes.values());
  }

  /** Sends SIGTERM, waits for the node to end, and returns its exit status. */
  public int stop(String id) throws IOException, InterruptedException {
    Process process = process(id);
    process.destroy();
    if (!process.waitFor(PATIENCE.toSeconds(), TimeUnit.SECONDS)) {
      throw failure(id, "did not stop within " + PATIENCE.toSeconds() + " s");
    }
    return process.exitValue();
  }

  /** Stops a node if it is running, and starts it again. It does not wait for readiness. */
  public void restart(String id) throws IOException, InterruptedException {
    stop(id);
    start(id);
  }

  /** Waits until every node is ready. */
  public void awaitReady() throws IOException, InterruptedException {
    awaitReady(nodeIds());
  }

  /** Waits until a node's {@code /readyz} gives 200. Fails at once if the node has exited. */
  public void awaitReady(String id) throws IOException, InterruptedException {
    awaitReady(List.of(id));
  }

  public List<String> nodeIds() {
    return List.copyOf(ports.keySet());
  }

  public synchronized boolean isRunning(String id) {
    return processes.containsKey(id) && process(id).isAlive();
  }

  /** A node's gRPC address, as {@code HOST:PORT}. */
  public String address(String id) {
    return known(ports, id).address();
  }

  public String httpAddress(String id) {
    return known(ports, id).httpAddress();
  }

  /** Every node's gRPC address, as {@code --server} and {@code Tickwell.connect} take them. */
  public String addresses() {
    return nodeIds().stream().map(this::address).collect(joining(","));
  }

  /** The nodes' {@code --peers} value. */
  public String peers() {
    return nodeIds().stream().map(id -> id + "=" + address(id)).collect(joining(","));
  }

  /** The id of the process that the node last ran in. */
  public long pid(String id) {
    return process(id).pid();
  }

  public Path dataDirectory(String id) {
    return directory.resolve(id);
  }

  /** The output of all of a node's runs. */
  public Path log(String id) {
    return directory.resolve(id + ".log");
  }

  /** Kills every node and frees the ports. The directory stays. */
  @Override
  public synchronized void close() {
    closed = true;
    killAll();
    try {
      for (PortBlock block : ports.values()) {
        block.close();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void kill(Collection<Process> victims) {
    victims.forEach(Process::destroyForcibly);
    victims.forEach(process -> process.onExit().join());
  }

  private void awaitReady(List<String> ids) throws IOException, InterruptedException {
    long start = System.nanoTime();
    for (String id : ids) {
      while (!isReady(id)) {
        for (String awaited : ids) {
          if (!isRunning(awaited)) {
            throw failure(awaited, "exited with status " + process(awaited).exitValue());
          }
        }
        if (System.nanoTime() - start > PATIENCE.toNanos()) {
          throw failure(id, "was not ready within " + PATIENCE.toSeconds() + " s");
        }
        Thread.sleep(POLL_MILLIS);
      }
    }
  }

  private boolean isReady(String id) throws IOException {
    URI readyz = URI.create("http://" + httpAddress(id) + "/readyz");
    HttpURLConnection probe = (HttpURLConnection) readyz.toURL().openConnection(Proxy.NO_PROXY);
    probe.setConnectTimeout(PROBE_MILLIS);
    probe.setReadTimeout(PROBE_MILLIS);
    try {
      return probe.getResponseCode() == HttpURLConnection.HTTP_OK;
    } catch (IOException notListeningYet) {
      return false;
    } finally {
      probe.disconnect();
    }
  }

  private IOException failure(String id, String what) throws IOException {
    String output = new String(Files.readAllBytes(log(id)), UTF_8);
    String lastLine = Streams.findLast(output.lines()).orElse("(none)");
    return new IOException("node %s %s; its last output: %s".formatted(id, what, lastLine));
  }

  private synchronized Process process(String id) {
    return known(processes, id);
  }

  private static <T> T known(Map<String, T> byNode, String id) {
    T found = byNode.get(id);
    if (found == null) {
      throw new IllegalArgumentException("there is no node " + id);
    }
    return found;
  }

  private static boolean configuresANode(String variable) {
    return variable.startsWith("TICKWELL_") && !variable.equals("TICKWELL_JAVA_OPTS");
  }
}
