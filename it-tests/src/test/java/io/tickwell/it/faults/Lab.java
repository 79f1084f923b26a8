package io.tickwell.it.faults;

import static com.google.common.base.Preconditions.checkState;
import static io.tickwell.it.process.Patience.await;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Multiset;
import com.google.common.collect.TreeMultiset;
import io.tickwell.it.process.Checkout;
import io.tickwell.it.process.Command;
import io.tickwell.it.process.Namespaces;
import io.tickwell.replica.disk.Directories;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Three hosts on a bridge. This JVM must be the first process of its own network, mount and process
 * namespaces, so that the rules, mounts and nodes touch nothing else and all end with it.
 */
final class Lab {
  private static final String SUBNET = "10.77.0.";

  private final List<Host> hosts = new ArrayList<>();
  private final Multiset<String> counts = TreeMultiset.create();
  private final List<String> problems = new ArrayList<>();
  private final Path directory;

  Lab(String name) throws IOException {
    checkState(ProcessHandle.current().pid() == 1, "start the harness with it-tests/harness");
    directory = Checkout.root().resolve("it-tests/target/harness").resolve(name);
    Directories.deleteTree(directory);
    Path mounts = Files.createDirectories(directory.resolve("mounts"));
    // Should a disk fail to mount, its faults then cannot reach a real file system.
    Command.of("mount", "-t", "tmpfs", "tmpfs", mounts.toString()).output();
    // libfaketime leaves files here when it is killed.
    Command.of("mount", "-t", "tmpfs", "tmpfs", "/dev/shm").output();
    Cable.hubIp("link set dev lo up");
    Namespaces.addBridge(Cable::hubIp, SUBNET + 254);
    for (int number = 1; number <= 3; number++) {
      hosts.add(new Host("n" + number, SUBNET + number, directory, mounts));
    }
    String peers =
        hosts.stream().map(host -> host.id() + "=" + host.address()).collect(joining(","));
    hosts.forEach(host -> host.configure(Map.of("TICKWELL_PEERS", peers)));
    note("the nodes' logs are in " + directory);
    if (!Disk.HAS_LOOP_DEVICES) {
      note("there are no loop devices, so a power cut is only a kill");
    }
  }

  List<Host> hosts() {
    return hosts;
  }

  List<Host> others(Host host) {
    return hosts.stream().filter(other -> other != host).toList();
  }

  String addresses() {
    return hosts.stream().map(Host::address).collect(joining(","));
  }

  Path directory() {
    return directory;
  }

  void start() {
    hosts.forEach(Host::start);
    awaitReady();
  }

  /** A node is not ready while it is being rebuilt, so no storage is damaged once this returns. */
  void awaitReady() {
    for (Host host : hosts) {
      await(host + " to be ready")
          .until(
              () -> {
                restartAnyThatHalted();
                return host.isReady();
              });
    }
  }

  private void restartAnyThatHalted() {
    for (Host host : hosts) {
      if (!host.isRunning()) {
        problem(host + " exited by itself with status " + host.exitStatus());
        host.start();
      }
    }
  }

  /** Prints a line with the time as the nodes' logs show it. */
  static void note(String text) {
    System.out.println(Instant.now().truncatedTo(ChronoUnit.MILLIS) + " " + text);
  }

  /** Counts something for the final figures. */
  void count(String what) {
    counts.add(what);
  }

  Multiset<String> counts() {
    return counts;
  }

  /** Fails the run, which goes on. */
  void problem(String text) {
    note("PROBLEM: " + text);
    problems.add(text);
  }

  /** Puts each node's stacks in its log, for a run that is stuck. */
  void dumpThreads() {
    hosts.stream().filter(Host::isRunning).forEach(host -> host.signal("QUIT"));
  }

  /** Ends the nodes, prints the verdict, and gives the exit status. */
  int finish() throws IOException {
    Host.kill(hosts);
    for (Host host : hosts) {
      host.disk().remove(!problems.isEmpty());
    }
    problems.forEach(problem -> System.out.println("FAILED: " + problem));
    System.out.println(
        problems.isEmpty() ? "PASSED" : "The logs and disk images are in " + directory);
    return problems.isEmpty() ? 0 : 1;
  }
}
