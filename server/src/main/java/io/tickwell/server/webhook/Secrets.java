package io.tickwell.server.webhook;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import java.util.Base64;
import java.util.List;
import java.util.StringJoiner;

/** Standard Webhooks' symmetric secrets, and the signatures made with them. */
final class Secrets {
  private static final String PREFIX = "whsec_";
  private static final int FEWEST_BYTES = 24;
  private static final int MOST_BYTES = 64;
  private static final String FORM =
      "each of webhook.secrets must be \"%s\" and then %d-%d bytes in Base64"
          .formatted(PREFIX, FEWEST_BYTES, MOST_BYTES);

  private Secrets() {}

  /**
   * @throws IllegalArgumentException that names the field, and repeats nothing of the secret
   */
  @SuppressWarnings("UnusedException") // The cause repeats a character.
  static byte[] key(String secret) {
    checkArgument(secret.startsWith(PREFIX), FORM);
    byte[] key;
    try {
      key = Base64.getDecoder().decode(secret.substring(PREFIX.length()));
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(FORM);
    }
    checkArgument(key.length >= FEWEST_BYTES && key.length <= MOST_BYTES, FORM);
    return key;
  }

  /** The value of {@code webhook-signature}: one signature for each secret. */
  static String sign(List<String> secrets, String id, String timestamp, byte[] body) {
    byte[] head = (id + '.' + timestamp + '.').getBytes(UTF_8);
    StringJoiner signatures = new StringJoiner(" ");
    for (String secret : secrets) {
      byte[] mac =
          Hashing.hmacSha256(key(secret))
              .newHasher()
              .putBytes(head)
              .putBytes(body)
              .hash()
              .asBytes();
      signatures.add("v1," + Base64.getEncoder().encodeToString(mac));
    }
    return signatures.toString();
  }
}
