package io.tickwell.server.api;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import com.google.protobuf.InvalidProtocolBufferException;
import io.tickwell.protocol.Limits;
import io.tickwell.replica.rows.IndexSlot;
import io.tickwell.stored.v1.Position;
import java.util.Base64;

/** A position in a listing, as text that only the same listing takes back. */
final class PageTokens {
  private PageTokens() {}

  static String encode(Position position, String listing) {
    return prefix(listing)
        + Base64.getUrlEncoder().withoutPadding().encodeToString(position.toByteArray());
  }

  /** An empty token is the start. */
  static Position decode(String token, String listing) {
    String problem = "page_token does not come from a page of this listing";
    if (token.isEmpty()) {
      return Position.getDefaultInstance();
    }
    try {
      checkArgument(token.startsWith(prefix(listing)));
      Position position =
          Position.parseFrom(
              Base64.getUrlDecoder().decode(token.substring(prefix(listing).length())));
      check(position);
      return position;
    } catch (IllegalArgumentException | InvalidProtocolBufferException e) {
      throw new IllegalArgumentException(problem, e);
    }
  }

  static void check(Position position) {
    checkArgument(
        position.getTime() >= 0
            && position.getTime() < IndexSlot.NEVER
            && position.getIdBytes().size() <= Limits.ID_BYTES,
        "the position is out of range");
  }

  private static String prefix(String listing) {
    return Hashing.crc32c().hashString(listing, UTF_8).toString();
  }
}
