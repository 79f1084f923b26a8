package io.tickwell.it.process;

import static io.tickwell.it.process.Patience.await;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import java.util.function.Consumer;

/**
 * New network and process namespaces, with no route out. Nothing names them but their first
 * process, so they vanish with it, and it dies with the thread that made them.
 */
public final class Namespaces implements AutoCloseable {
  private static final String HOLD =
      """
      ip link set dev lo up
      echo ready
      exec sleep infinity
      """;

  private final Running holder;
  private final ProcessHandle first;

  private Namespaces(List<String> moreKinds, String setUp, String... arguments) {
    holder =
        Command.of(Needs.program("setpriv"), "--pdeathsig", "KILL", Needs.program("unshare"))
            .and(moreKinds.toArray(String[]::new))
            .and("--net", "--pid", "--fork", "--kill-child", "sh", "-ec", setUp + HOLD)
            .and(arguments)
            .start();
    await("namespaces").until(() -> !holder.out().isEmpty() || !holder.handle().isAlive());
    assertEquals("ready\n", holder.out(), holder::err);
    first = holder.handle().children().findFirst().orElseThrow();
  }

  /** Namespaces that share the caller's mounts. */
  public static Namespaces create() {
    return new Namespaces(List.of(), "");
  }

  /** Adds a mount namespace, and runs a shell script in it whose arguments start at {@code $0}. */
  public static Namespaces withMounts(String setUp, String... arguments) {
    return new Namespaces(List.of("--mount"), setUp, arguments);
  }

  /** Makes bridge0, given a way to run {@code ip} where it belongs. */
  public static void addBridge(Consumer<String> hubIp, String address) {
    hubIp.accept("link add name bridge0 type bridge");
    hubIp.accept("address add " + address + "/24 dev bridge0");
    hubIp.accept("link set dev bridge0 up");
  }

  /** Joins that bridge by a cable that is {@code link} at its end, and eth0 at this one. */
  public void plugIn(Consumer<String> hubIp, String link, String address) {
    hubIp.accept("link add name %s type veth peer name eth0 netns %d".formatted(link, first.pid()));
    hubIp.accept("link set dev " + link + " master bridge0 up");
    ip("address add " + address + "/24 dev eth0");
    ip("link set dev eth0 up");
  }

  public void ip(String arguments) {
    enter("--net").and(Needs.program("ip")).and(arguments.split(" ")).output();
  }

  /** The start of a command that runs in some of them, such as {@code --net}. */
  public Command enter(String... kinds) {
    return Command.of(Needs.program("nsenter"), "--target", Long.toString(first.pid())).and(kinds);
  }

  /** The kernel ends every process inside when the first one dies. */
  @Override
  public void close() {
    first.destroyForcibly();
    holder.finish();
    holder.close();
  }
}
