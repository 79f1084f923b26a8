package io.tickwell.deploy;

import io.tickwell.it.process.Command;
import io.tickwell.it.process.Namespaces;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * New network, mount and process namespaces, over a throwaway copy-on-write view of this machine's
 * files. They have no route out and resolve names from one hosts file.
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
      """;

  private final Namespaces namespaces;
  private final String root;

  Sandbox(Path scratch, Path hosts) throws IOException {
    Path directory = Files.createTempDirectory(scratch, "sandbox");
    root = directory.resolve("root").toString();
    namespaces = Namespaces.withMounts(SET_UP, directory.toString(), hosts.toString());
  }

  Namespaces namespaces() {
    return namespaces;
  }

  /** Shows a directory of this machine inside, with mount's options "ro" or "rw". */
  void mount(Path source, String target, String options) {
    namespaces
        .enter("--mount")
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
    return namespaces.enter("--net", "--mount", "--pid").and("chroot", root);
  }

  @Override
  public void close() {
    namespaces.close();
  }
}
