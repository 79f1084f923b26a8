package io.tickwell.server.webhook;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Ascii;
import com.google.common.net.HostAndPort;
import com.google.common.net.InetAddresses;
import java.net.InetAddress;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A host and port, read in the same way from a URL and from a rule.
 *
 * @param host in lower case, without brackets
 * @param literal the host's address, unless the host is a name
 */
record Authority(String host, @Nullable InetAddress literal, int port) {
  private static final int LONGEST_NAME = 253;
  private static final Pattern NAME = Pattern.compile("[\\w-]+(\\.[\\w-]+)*\\.?");

  /** Resolvers read 2130706433, 127.1 and 0x7f.0.0.01 as addresses, and not all as the same one. */
  private static final Pattern ENDS_IN_A_NUMBER = Pattern.compile("(.*\\.)?(\\d+|0x\\w*)\\.?");

  /**
   * @param defaultPort zero if the text must give one
   * @throws IllegalArgumentException with what the text needs, as in "a port from 1 to 65535"
   */
  static Authority parse(String text, int defaultPort) {
    HostAndPort parts;
    try {
      parts = HostAndPort.fromString(Ascii.toLowerCase(text)).requireBracketsForIPv6();
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(
          "a host, with IPv6 in brackets, and a port from 1 to 65535");
    }
    int port = parts.getPortOrDefault(defaultPort);
    checkArgument(port > 0, "a port from 1 to 65535");
    String host = parts.getHost();
    InetAddress literal = literal(host);
    checkArgument(
        literal != null || isName(host), "a host name, or an IP address in its usual form");
    return new Authority(host, literal, port);
  }

  /** The address that the text spells, with IPv4-mapped IPv6 as IPv4. Null for any other text. */
  static @Nullable InetAddress literal(String text) {
    boolean spelled = !text.contains("%") && InetAddresses.isInetAddress(text);
    return spelled ? InetAddresses.forString(text) : null;
  }

  private static boolean isName(String host) {
    return host.length() <= LONGEST_NAME
        && NAME.matcher(host).matches()
        && !ENDS_IN_A_NUMBER.matcher(host).matches();
  }

  @Override
  public String toString() {
    return HostAndPort.fromParts(host, port).toString();
  }
}
