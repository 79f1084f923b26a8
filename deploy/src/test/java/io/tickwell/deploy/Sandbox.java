package io.tickwell.deploy;

import static io.tickwell.it.process.Patience.await;
import static org.assertj.core.api.Assertions.assertThat;

import io.tickwell.it.process.Command;
import io.tickwell.it.process.Needs;
import io.tickwell.it.process.Running;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * New network, mount and process namespaces, over a throwaway copy-on-write view of this machine's
 * files. They have no route out and resolve names from one hosts file. Nothing names them but their
 * first process, so they vanish with it, and it dies with the test's JVM.
 */
final class Sandbox implements AutoCloseable {
  static final String ROOT_USER = "0:0";

  private static final String SET_UP =
      """
      mount -t tmpfs tmpfs "$0"
      cd "$0"
      mkdir upper work root
      mount -t overlay -o lowerdir=/,upperdir=upper,workdir=work overlay root
      mount -t proc proc root/proc
      mount --rbind /dev root/dev
      mount -t tmpfs tmpfs root/tmp
      mount -t tmpfs tmpfs root/run
      rm -f root/etc/hosts root/etc/resolv.conf root/etc/nsswitch.conf
      echo 'hosts: files' >root/etc/nsswitch.conf
      touch root/etc/hosts
      mount --bind "$1" root/etc/hosts
      ip link set dev lo up
      echo ready
      exec sleep infinity
      """;

  private final Running holder;
  private final ProcessHandle first;
  private final String root;

  Sandbox(Path scratch, Path hosts) throws IOException {
    Path directory = Files.createTempDirectory(scratch, "sandbox");
    root = directory.resolve("root").toString();
    holder =
        Command.of(Needs.program("setpriv"), "--pdeathsig", "KILL", Needs.program("unshare"))
            .and("--net", "--mount", "--pid", "--fork", "--kill-child")
            .and("sh", "-ec", SET_UP, directory.toString(), hosts.toString())
            .start();
    await("namespaces").until(() -> !holder.out().isEmpty() || !holder.handle().isAlive());
    assertThat(holder.out()).as(holder.err()).isEqualTo("ready\n");
    first = holder.handle().children().findFirst().orElseThrow();
  }

  /** Names the network namespace to {@code ip}. */
  long pid() {
    return first.pid();
  }

  void ip(String arguments) {
    enter("--net").and(Needs.program("ip")).and(arguments.split(" ")).output();
  }

  /** Shows a directory of this machine inside, with mount's options "ro" or "rw". */
  void mount(Path source, String target, String options) {
    enter("--mount")
        .and("mount", "--bind", "-o", options + ",X-mount.mkdir", source.toString(), root + target)
        .output();
  }

  /** A command as root, with all of root's powers. */
  Command shell(String script) {
    return inside().and("sh", "-ec", script);
  }

  /** A command as UID:GID with no capabilities, and with exactly these variables. */
  Command command(
      String user, String directory, Map<String, String> environment, List<String> words) {
    String[] ids = user.split(":");
    Command command =
        inside()
            .and("setpriv", "--reuid", ids[0], "--regid", ids[1], "--clear-groups")
            .and("--bounding-set", "-all", "--no-new-privs")
            .and("env", "--ignore-environment", "--chdir", directory);
    environment.forEach((name, value) -> command.and(name + "=" + value));
    return command.and(words.toArray(String[]::new));
  }

  private Command inside() {
    return enter("--net", "--mount", "--pid").and("chroot", root);
  }

  private Command enter(String... namespaces) {
    return Command.of(Needs.program("nsenter"), "--target", Long.toString(pid())).and(namespaces);
  }

  /** The kernel ends every process inside when the first one dies. */
  @Override
  public void close() {
    first.destroyForcibly();
    holder.finish();
    holder.close();
  }
}
