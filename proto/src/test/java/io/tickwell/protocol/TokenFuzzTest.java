package io.tickwell.protocol;

import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import com.code_intelligence.jazzer.mutation.annotation.NotNull;
import java.util.Base64;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.MethodSource;

class TokenFuzzTest {
  static Stream<byte[]> tokens() {
    return Stream.of(TaskKey.of("q", "i"), TaskKey.of("q".repeat(128), "é".repeat(128)))
        .map(
            key -> Base64.getUrlDecoder().decode(new Token(key, 7, 1, -1).encode().toStringUtf8()));
  }

  @MethodSource("tokens")
  @FuzzTest(maxDuration = "15s")
  void aTokenIsRefusedOrNamesOneTaskExactly(byte @NotNull [] bytes) {
    String text = Base64.getUrlEncoder().withoutPadding().encodeToString(bytes);
    Token token;
    try {
      token = Token.decode(text);
    } catch (IllegalArgumentException refused) {
      return;
    }
    assertThat(token.encode().toStringUtf8()).isEqualTo(text);
    assertThat(token.key().id()).isNotEmpty();
    assertThat(token.key().queue().length()).isLessThan(token.key().nameLength());
  }
}
