package io.tickwell.server;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import com.google.common.net.HostAndPort;
import com.google.common.net.InetAddresses;
import io.tickwell.protocol.Checks;
import io.tickwell.server.cluster.Ports;
import io.tickwell.server.webhook.AllowList;
import io.tickwell.stored.v1.ClusterMap.Member;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A node's settings.
 *
 * @param listen where the gRPC port binds; HTTP and Raft take the next two ports
 * @param founders the cluster's first members, this node among them, in order of id
 * @param webhookAllow where webhooks may connect
 */
public record NodeConfig(
    Path data, String nodeId, HostAndPort listen, List<Member> founders, AllowList webhookAllow) {
  private static final HostAndPort DEFAULT_ADDRESS = HostAndPort.fromParts("127.0.0.1", 7700);

  /**
   * Reads the values of the {@code serve} flags, each null if not given.
   *
   * @throws IllegalArgumentException with a message that names the flag
   */
  public static NodeConfig parse(
      Path data,
      @Nullable String nodeId,
      @Nullable String listen,
      @Nullable String advertise,
      @Nullable String peers) {
    checkArgument(
        peers == null || nodeId != null,
        "--peers needs --node-id, to say which of them this node is");
    String id = requireNonNullElse(nodeId, "n1");
    Checks.name("--node-id", id);
    HostAndPort bound = listen == null ? null : address("--listen", listen);
    HostAndPort advertised = advertise == null ? null : address("--advertise", advertise);
    SortedMap<String, HostAndPort> members =
        peers == null ? new TreeMap<>(Map.of(id, ownAddress(bound, advertised))) : members(peers);
    HostAndPort own = members.get(id);
    if (own == null) {
      throw new IllegalArgumentException(
          "--peers does not list this node, %s; it lists %s"
              .formatted(id, String.join(", ", members.keySet())));
    }
    checkArgument(
        advertised == null || advertised.equals(own),
        "--advertise differs from this node's address in --peers, %s",
        own);
    if (bound == null) {
      bound = peers == null ? DEFAULT_ADDRESS : own;
    }
    List<Member> founders =
        members.entrySet().stream()
            .map(
                member ->
                    Member.newBuilder()
                        .setId(member.getKey())
                        .setAddress(member.getValue().toString())
                        .build())
            .toList();
    return new NodeConfig(data, id, bound, founders, AllowList.NONE);
  }

  /**
   * Reads the values of {@code --webhook-allow}.
   *
   * @throws IllegalArgumentException with a message that names the flag
   */
  public NodeConfig withWebhookAllow(List<String> rules) {
    return new NodeConfig(data, nodeId, listen, founders, AllowList.parse(rules));
  }

  public HostAndPort http() {
    return Ports.http(listen);
  }

  private static HostAndPort ownAddress(
      @Nullable HostAndPort bound, @Nullable HostAndPort advertised) {
    if (advertised != null) {
      return advertised;
    }
    HostAndPort address = requireNonNullElse(bound, DEFAULT_ADDRESS);
    // Clients elsewhere then keep to the address by which they reached the node.
    return isWildcard(address)
        ? HostAndPort.fromParts(DEFAULT_ADDRESS.getHost(), address.getPort())
        : address;
  }

  private static SortedMap<String, HostAndPort> members(String peers) {
    SortedMap<String, HostAndPort> members = new TreeMap<>();
    for (String peer : Splitter.on(',').trimResults().omitEmptyStrings().split(peers)) {
      List<String> parts = Splitter.on('=').trimResults().splitToList(peer);
      checkArgument(
          parts.size() == 2, "--peers must be a list like n1=HOST:PORT,n2=HOST:PORT,n3=HOST:PORT");
      String id = parts.get(0);
      Checks.name("a node id in --peers", id);
      HostAndPort address = address("the address of " + id + " in --peers", parts.get(1));
      checkArgument(
          !isWildcard(address),
          "--peers must give an address at which others can reach %s, not %s",
          id,
          address);
      checkArgument(!members.containsKey(id), "--peers lists %s twice", id);
      members.forEach(
          (otherId, other) ->
              checkArgument(
                  !other.getHost().equals(address.getHost())
                      || Math.abs(other.getPort() - address.getPort()) > 2,
                  "--peers gives %s and %s overlapping ports; a node uses its port and the next two",
                  otherId,
                  id));
      members.put(id, address);
    }
    checkArgument(!members.isEmpty(), "--peers is empty");
    return members;
  }

  private static HostAndPort address(String what, String text) {
    String problem =
        "%s must be HOST:PORT, with a port from 1 to %d".formatted(what, Ports.HIGHEST_FIRST);
    HostAndPort address;
    try {
      address = HostAndPort.fromString(Ascii.toLowerCase(text)).requireBracketsForIPv6();
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(problem, e);
    }
    int port = address.getPortOrDefault(0);
    checkArgument(
        address.getHost().matches("[\\w.:%-]+") && port >= 1 && port <= Ports.HIGHEST_FIRST,
        problem);
    checkArgument(
        !address.getHost().contains(":") || InetAddresses.isInetAddress(withoutZone(address)),
        problem);
    return address;
  }

  private static boolean isWildcard(HostAndPort address) {
    String host = withoutZone(address);
    return InetAddresses.isInetAddress(host) && InetAddresses.forString(host).isAnyLocalAddress();
  }

  /** An IPv6 zone names an interface, which only the node in question need have. */
  private static String withoutZone(HostAndPort address) {
    return address.getHost().replaceFirst("%.*", "");
  }
}
