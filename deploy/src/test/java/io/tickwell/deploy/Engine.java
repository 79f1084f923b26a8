package io.tickwell.deploy;

import static io.tickwell.it.process.Patience.await;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.io.Closer;
import io.tickwell.it.process.Checkout;
import io.tickwell.it.process.Command;
import io.tickwell.it.process.Namespaces;
import io.tickwell.it.process.Running;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Stands in for a Docker engine and its host: a bridge in a namespace of its own, a container for
 * each service, published ports, and names that resolve only in containers and only while their
 * service is up.
 */
final class Engine implements AutoCloseable {
  private static final String SUBNET = "172.28.0.";
  private static final int CLIENT_ID = 65534;
  private static final String LOCALHOST = "127.0.0.1 localhost\n";

  private final Compose compose;
  private final Image image;
  private final Path scratch;
  private final Path serviceNames;
  private final Path logs;
  private final Sandbox host;
  private final Map<String, Container> containers = new TreeMap<>();
  private final Map<String, String> addresses = new TreeMap<>();
  private Running forwarder;
  private int started;

  Engine(Compose compose, Path scratch) throws IOException {
    this.compose = compose;
    this.scratch = scratch;
    image = Iterables.getLast(compose.services().values()).build().image();
    logs = Files.createDirectories(Checkout.root().resolve("deploy/target/containers"));
    serviceNames =
        Files.writeString(
            Files.createDirectory(scratch.resolve("names")).resolve("hosts"), LOCALHOST);
    host = new Sandbox(scratch, Files.writeString(scratch.resolve("hosts"), LOCALHOST));
  }

  /** Makes the bridge and publishes the ports. */
  void createNetwork() {
    Container.install(host, image);
    Namespaces.addBridge(host.namespaces()::ip, SUBNET + 1);
    host.namespaces()
        .ip("rule add uidrange %1$d-%1$d to %2$s0/24 prohibit".formatted(CLIENT_ID, SUBNET));
    host.mount(Checkout.root().resolve("deploy/target/test-classes"), "/opt/forwarder", "ro");
    host.mount(serviceNames.getParent(), "/opt/names", "ro");
    List<String> words =
        Lists.newArrayList(
            "java",
            "-Djdk.net.hosts.file=/opt/names/hosts",
            "-Dsun.net.inetaddr.ttl=0",
            "-Dsun.net.inetaddr.negative.ttl=0",
            "-cp",
            "/opt/forwarder",
            PortForwarder.class.getName());
    compose
        .services()
        .forEach(
            (name, service) -> {
              for (Compose.Port port : service.ports()) {
                words.add(
                    "%s:%d:%s:%d".formatted(port.hostIp(), port.published(), name, port.target()));
              }
            });
    forwarder = host.command(Sandbox.ROOT_USER, "/", image.environment(), words).start();
    await("published ports")
        .untilAsserted(() -> assertThat(forwarder.out()).as(forwarder.err()).contains("ready"));
  }

  /** Starts a new container for the service, on its volumes and at a new address. */
  Container up(String name) throws IOException {
    Sandbox sandbox = new Sandbox(scratch, serviceNames);
    Path log = logs.resolve(++started + "-" + name + ".log");
    Container container = new Container(sandbox, compose.services().get(name), log);
    containers.put(name, container);
    String link = "link" + started;
    addresses.put(name, SUBNET + (1 + started));
    sandbox.namespaces().plugIn(host.namespaces()::ip, link, address(name));
    publishNames();
    container.start(scratch.resolve("volumes"));
    return container;
  }

  /** Removes the service's container, and with it every file outside its volumes. */
  void remove(String name) throws IOException {
    containers.remove(name).close();
    publishNames();
  }

  Container container(String name) {
    return containers.get(name);
  }

  String address(String name) {
    return addresses.get(name);
  }

  /** A command of a user on the host, who can reach published ports and nothing else. */
  Command onHost(String... words) {
    Map<String, String> path = Map.of("PATH", image.environment().get("PATH"));
    return host.command(CLIENT_ID + ":" + CLIENT_ID, "/", path, List.of(words));
  }

  private void publishNames() throws IOException {
    StringBuilder hosts = new StringBuilder(LOCALHOST);
    containers.keySet().forEach(name -> hosts.append(address(name) + " " + name + "\n"));
    Files.writeString(serviceNames, hosts);
  }

  @Override
  public void close() throws IOException {
    try (Closer closer = Closer.create()) {
      if (forwarder != null) {
        closer.register(forwarder::close);
      }
      closer.register(host::close);
      containers.values().forEach(container -> closer.register(container::close));
    }
  }
}
