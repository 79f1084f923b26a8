package io.tickwell.it.faults;

import io.tickwell.it.process.Command;
import io.tickwell.it.process.Namespaces;

/** A node's connection to the bridge, and the ways to spoil it. */
final class Cable {
  private final Namespaces namespaces;
  private final String hubEnd;

  Cable(Namespaces namespaces, String hubEnd, String address) {
    this.namespaces = namespaces;
    this.hubEnd = hubEnd;
    namespaces.plugIn(Cable::hubIp, hubEnd, address);
  }

  /** Runs {@code ip} in the harness's own namespace, which holds the bridge and the clients. */
  static void hubIp(String arguments) {
    Command.of("ip").and(arguments.split(" ")).output();
  }

  /** Drops the packets that match nftables expressions. An empty one drops nothing. */
  Fault.Cure drop(String arriving, String leaving) {
    nft(
        "table ip fault {\n"
            + chain("input", "iif", arriving)
            + chain("output", "oif", leaving)
            + "}");
    return () -> nft("delete table ip fault");
  }

  /** Slows both directions, so that packets wait in a queue for up to {@code waitMillis}. */
  Fault.Cure throttle(int kilobits, int waitMillis) {
    shape(
        "add",
        "tbf rate %dkbit burst %d latency %dms"
            .formatted(kilobits, Math.max(2000, kilobits), waitMillis));
    return () -> shape("delete", "");
  }

  private void shape(String verb, String queue) {
    String tc = "tc qdisc %s dev %s root %s";
    Command.of(tc.formatted(verb, hubEnd, queue).split(" ")).output();
    namespaces.enter("--net").and(tc.formatted(verb, "eth0", queue).split(" ")).output();
  }

  private void nft(String script) {
    namespaces.enter("--net").and("nft", script).output();
  }

  private static String chain(String hook, String device, String match) {
    return match.isEmpty()
        ? ""
        : "chain %1$s { type filter hook %1$s priority 0; %2$s eth0 %3$s drop; }\n"
            .formatted(hook, device, match);
  }
}
