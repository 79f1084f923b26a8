package io.tickwell.server.webhook;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.primitives.Ints;
import inet.ipaddr.IPAddress;
import inet.ipaddr.IPAddressNetwork.IPAddressGenerator;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.List;

/** The rules of {@code --webhook-allow}. It looks nothing up. */
public final class AllowList {
  public static final AllowList NONE = new AllowList(List.of(), List.of());

  private final List<Authority> hosts;
  private final List<IPAddress> blocks;

  private AllowList(List<Authority> hosts, List<IPAddress> blocks) {
    this.hosts = List.copyOf(hosts);
    this.blocks = List.copyOf(blocks);
  }

  /**
   * Reads rules that are each HOST:PORT or a CIDR block. Blank ones are skipped.
   *
   * @throws IllegalArgumentException with a message that names the flag
   */
  public static AllowList parse(List<String> rules) {
    List<Authority> hosts = new ArrayList<>();
    List<IPAddress> blocks = new ArrayList<>();
    for (String rule : rules) {
      try {
        if (rule.contains("/")) {
          blocks.add(block(rule.strip()));
        } else if (!rule.isBlank()) {
          hosts.add(host(rule.strip()));
        }
      } catch (IllegalArgumentException e) {
        throw new IllegalArgumentException(
            "--webhook-allow takes HOST:PORT or a CIDR block such as 10.0.0.0/8; '%s' needs %s"
                .formatted(rule.strip(), e.getMessage()),
            e);
      }
    }
    return new AllowList(hosts, blocks);
  }

  boolean isEmpty() {
    return hosts.isEmpty() && blocks.isEmpty();
  }

  /** If not, a URL with this port is refused without a look-up. */
  boolean coversPort(int port) {
    return !blocks.isEmpty() || hosts.stream().anyMatch(rule -> rule.port() == port);
  }

  /** The rules that give a name and this port. */
  List<Authority> names(int port) {
    return hosts.stream().filter(rule -> rule.literal() == null && rule.port() == port).toList();
  }

  /**
   * @param address one that the target's host resolves to, with IPv4-mapped IPv6 as IPv4
   */
  boolean admits(Authority target, InetAddress address) {
    // A connection to the wildcard goes to some other address, which the rules would not have seen.
    if (address.isAnyLocalAddress()) {
      return false;
    }
    for (Authority rule : hosts) {
      if (rule.port() == target.port() && matches(rule, target, address)) {
        return true;
      }
    }
    return blocks.stream()
        .anyMatch(block -> block.contains(new IPAddressGenerator().from(address)));
  }

  /** Whoever controls a name must not be able to point it at a cloud's metadata service. */
  private static boolean matches(Authority rule, Authority target, InetAddress address) {
    if (rule.literal() != null) {
      return rule.literal().equals(address);
    }
    return rule.host().equals(target.host())
        && !address.isLinkLocalAddress()
        && !address.isMulticastAddress();
  }

  private static Authority host(String rule) {
    Authority host = Authority.parse(rule, 0);
    checkArgument(
        host.literal() == null || !host.literal().isAnyLocalAddress(),
        "a host's own address; 0.0.0.0/0 and ::/0 allow every one");
    return host;
  }

  private static IPAddress block(String rule) {
    int slash = rule.indexOf('/');
    InetAddress base = Authority.literal(rule.substring(0, slash));
    if (base == null) {
      throw new IllegalArgumentException("an IP address before the '/', and no scheme or path");
    }
    int bits = base.getAddress().length * Byte.SIZE;
    Integer prefix = Ints.tryParse(rule.substring(slash + 1));
    if (prefix == null || prefix < 0 || prefix > bits) {
      throw new IllegalArgumentException("a prefix length from 0 to " + bits);
    }
    return new IPAddressGenerator().from(base).toPrefixBlock(prefix);
  }
}
