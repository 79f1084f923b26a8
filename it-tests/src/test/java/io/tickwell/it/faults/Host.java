package io.tickwell.it.faults;

import io.tickwell.it.fixture.Api;
import io.tickwell.it.fixture.Http;
import io.tickwell.it.fixture.RaftFiles;
import io.tickwell.it.process.Checkout;
import io.tickwell.it.process.Command;
import io.tickwell.it.process.Namespaces;
import io.tickwell.it.process.Running;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** One node's machine: a network namespace, a disk, a wall clock and the node's process. */
final class Host {
  static final int PORT = 7700;

  private final String id;
  private final String ip;
  private final Path log;
  private final Path clock;
  private final Disk disk;
  private final Namespaces namespaces = Namespaces.create();
  private final Cable cable;
  private final Map<String, String> environment = new HashMap<>();
  private Running node;

  Host(String id, String ip, Path directory, Path mounts) throws IOException {
    this.id = id;
    this.ip = ip;
    log = directory.resolve(id + ".log");
    clock = mounts.resolve(id + ".clock");
    disk = new Disk(directory.resolve(id + ".img"), mounts.resolve(id));
    cable = new Cable(namespaces, id, ip);
  }

  /** Sets variables for every later start. */
  void configure(Map<String, String> variables) {
    environment.putAll(variables);
  }

  /**
   * Lets {@link #setClock} move the wall clock, within a second. The monotonic clock stays true.
   */
  void useFakeClock() throws IOException {
    setClock(Duration.ZERO);
    configure(
        Map.of(
            "LD_PRELOAD", "/usr/$LIB/faketime/libfaketimeMT.so.1",
            "FAKETIME_TIMESTAMP_FILE", clock.toString(),
            "FAKETIME_CACHE_DURATION", "1",
            "FAKETIME_DONT_FAKE_MONOTONIC", "1",
            // Otherwise the JVM's timed waits end at once, and it spins.
            "FAKETIME_FORCE_MONOTONIC_FIX", "0",
            "NO_FAKE_STAT", "1"));
  }

  void setClock(Duration error) throws IOException {
    Path next =
        Files.writeString(clock.resolveSibling(id + ".next"), "%+d%n".formatted(error.toSeconds()));
    Files.move(next, clock, StandardCopyOption.ATOMIC_MOVE);
  }

  /** Starts the node, always with the same command line, and does not wait for it. */
  void start() {
    if (node != null) {
      node.finish();
      node.close();
    }
    Command command =
        namespaces.enter("--net").and("sh", "-c", "exec env \"$@\" >>\"$0\" 2>&1", log.toString());
    environment.forEach((name, value) -> command.and(name + "=" + value));
    node =
        command
            .and(
                Checkout.launcher().toString(),
                "serve",
                "--node-id=" + id,
                "--listen=" + address(),
                "--data=" + disk.data())
            .start();
  }

  /** Sends SIGKILL to them all, then waits until they are gone. */
  static void kill(List<Host> hosts) {
    hosts.forEach(host -> host.node.handle().destroyForcibly());
    hosts.forEach(host -> host.node.finish());
  }

  void kill() {
    kill(List.of(this));
  }

  void signal(String name) {
    Command.of("sh", "-c", "kill -s " + name + " " + node.handle().pid()).output();
  }

  boolean isRunning() {
    return node.handle().isAlive();
  }

  int exitStatus() {
    return node.finish().status();
  }

  boolean isReady() {
    try {
      return new Http(URI.create("http://" + ip + ":" + (PORT + 1))).get("/readyz").statusCode()
          == 200;
    } catch (AssertionError notListening) {
      return false;
    }
  }

  /** Calls over a new connection, since an old one may be backing off. */
  <T> T ask(Function<Api, T> call) {
    try (Api api = new Api(address())) {
      return call.apply(api);
    }
  }

  String id() {
    return id;
  }

  String ip() {
    return ip;
  }

  String address() {
    return ip + ":" + PORT;
  }

  Path log() {
    return log;
  }

  Disk disk() {
    return disk;
  }

  Cable cable() {
    return cable;
  }

  RaftFiles files() {
    return new RaftFiles(disk.data());
  }

  @Override
  public String toString() {
    return id;
  }
}
