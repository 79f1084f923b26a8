package io.tickwell.server.webhook;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import java.net.URI;
import java.net.URISyntaxException;

/**
 * A webhook's URL in parts.
 *
 * @param hostHeader the host and any port, as the URL gives them
 * @param path with its query, which may hold a credential
 */
record Target(Origin origin, String hostHeader, String path) {
  /** What requests must have in common to share a connection. */
  record Origin(String scheme, Authority authority) {}

  private static final int LONGEST_URL = 2048;
  private static final CharMatcher PRINTABLE = CharMatcher.inRange('!', '~');

  /**
   * @throws IllegalArgumentException that names the field, and repeats nothing of the URL
   */
  static Target parse(String url) {
    checkArgument(!url.isEmpty(), "webhook.url is required");
    checkArgument(
        PRINTABLE.matchesAllOf(url),
        "webhook.url must be ASCII with no spaces; percent-encode other characters");
    checkArgument(
        url.length() <= LONGEST_URL,
        "webhook.url is %s bytes; the limit is %s",
        url.length(),
        LONGEST_URL);
    URI uri = uri(url);
    String scheme = uri.getScheme() == null ? "" : Ascii.toLowerCase(uri.getScheme());
    checkArgument(
        scheme.equals("http") || scheme.equals("https"),
        "webhook.url must start with http:// or https://");
    // URI.getHost() would refuse the underscores that container names often have.
    String host = uri.getRawAuthority();
    checkArgument(host != null, "webhook.url needs a host");
    checkArgument(!host.contains("@"), "webhook.url must not hold a user name or password");
    checkArgument(uri.getRawFragment() == null, "webhook.url must not have a fragment");
    Authority authority;
    try {
      authority = Authority.parse(host, scheme.equals("https") ? 443 : 80);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException("webhook.url needs " + e.getMessage(), e);
    }
    String path = uri.getRawPath().isEmpty() ? "/" : uri.getRawPath();
    String query = uri.getRawQuery() == null ? "" : "?" + uri.getRawQuery();
    return new Target(new Origin(scheme, authority), host, path + query);
  }

  @SuppressWarnings("UnusedException") // The cause repeats the URL.
  private static URI uri(String url) {
    try {
      return new URI(url);
    } catch (URISyntaxException e) {
      throw new IllegalArgumentException(
          "webhook.url is not a URL: %s at index %d".formatted(e.getReason(), e.getIndex()));
    }
  }
}
