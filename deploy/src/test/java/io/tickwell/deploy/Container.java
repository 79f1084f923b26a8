package io.tickwell.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import io.tickwell.it.process.Checkout;
import io.tickwell.it.process.Command;
import io.tickwell.it.process.Finished;
import io.tickwell.it.process.Running;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** One compose service in a sandbox that is laid out as its Dockerfile says. */
final class Container implements AutoCloseable {
  private final Sandbox sandbox;
  private final Compose.Service service;
  private final Image image;
  private final Path log;
  private Running main;

  Container(Sandbox sandbox, Compose.Service service, Path log) throws IOException {
    this.sandbox = sandbox;
    this.service = service;
    this.image = service.build().image();
    this.log = log;
  }

  /** Puts this machine's JDK and the built distribution where the image has them. */
  static void install(Sandbox sandbox, Image image) {
    sandbox.mount(Path.of(System.getProperty("java.home")), Image.JAVA_HOME, "ro");
    sandbox.mount(Checkout.distribution(), image.copy().get(1), "ro");
  }

  void start(Path volumes) throws IOException {
    install(sandbox, image);
    // There is no network to install packages from; this machine's copies stand in.
    image.all("RUN").stream()
        .filter(script -> !script.startsWith("apt-get"))
        .forEach(script -> sandbox.shell(script).output());
    for (Compose.Volume volume : service.volumes()) {
      Path source = volumes.resolve(volume.source());
      if (Files.notExists(source)) {
        // As in Docker, a new volume takes the owner of the directory that it covers.
        String owner = sandbox.shell("stat -c %u:%g " + volume.target()).output().strip();
        Command.of("chown", owner, Files.createDirectories(source).toString()).output();
      }
      sandbox.mount(source, volume.target(), "rw");
    }
    main = exec(image.entryPoint()).and(service.command().toArray(String[]::new)).start();
  }

  /** As {@code docker compose exec}. */
  Command exec(List<String> words) {
    Map<String, String> environment = image.environment();
    environment.putAll(service.environment());
    return sandbox.command(image.only("USER"), image.only("WORKDIR"), environment, words);
  }

  Finished checkHealth() {
    assertThat(main.handle().isAlive()).as(() -> "running; it said:\n" + main.err()).isTrue();
    return exec(service.healthcheck().command()).run();
  }

  /** The entry point's process. */
  ProcessHandle process() {
    return main.handle().children().findFirst().orElseThrow();
  }

  /** Sends SIGTERM, and waits for the entry point to end. */
  Finished stop() {
    process().destroy();
    return main.finish();
  }

  @Override
  public void close() throws IOException {
    sandbox.close();
    if (main != null) {
      try (Running ended = main) {
        Files.writeString(log, ended.out() + ended.err());
      }
    }
  }
}
