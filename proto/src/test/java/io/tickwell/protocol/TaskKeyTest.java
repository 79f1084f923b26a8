package io.tickwell.protocol;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TaskKeyTest {
  /** Stored data and other SDKs depend on these points, so they can never change. */
  @Test
  void pointsAreFixed() {
    assertThat(TaskKey.of("unpaid-orders", "order-12345").point()).isEqualTo(-3885532480427310796L);
    assertThat(TaskKey.of("q", "时钟").point()).isEqualTo(786932220852537512L);
  }

  @Test
  void theBoundaryBetweenQueueAndIdCounts() {
    assertThat(TaskKey.of("ab", "c")).isNotEqualTo(TaskKey.of("a", "bc"));
  }

  @Test
  void theLongestNameAndAnyTextSurviveAToken() {
    Token token =
        new Token(TaskKey.of("q".repeat(128), "\0\n😀" + "x".repeat(250)), Long.MAX_VALUE, 90, -7);
    Token decoded = Token.decode(token.encode().toStringUtf8());

    assertThat(decoded).isEqualTo(token);
    assertThat(decoded.key().queue()).hasSize(128);
    assertThat(decoded.key().id()).startsWith("\0\n😀");
  }

  @Test
  void otherTextIsNoToken() {
    String whole = new Token(TaskKey.of("queue", "i"), 1, 1, 1).encode().toStringUtf8();
    for (String text :
        List.of(
            "",
            "not a token",
            "AAAA",
            whole.substring(0, whole.length() - 3),
            "B" + whole.substring(1))) {
      assertThatThrownBy(() -> Token.decode(text))
          .as(text)
          .isInstanceOf(IllegalArgumentException.class);
    }
  }

  @Test
  void aShardOwnsItsArcInUnsignedOrder() {
    TaskKey key = TaskKey.of("q", "id");

    assertThat(table(0, key.point()).shardOf(key)).isEqualTo(1);
    assertThat(table(0, key.point() + 1).shardOf(key)).isZero();
    assertThat(table(0, 1, -1).shardOf(key)).isEqualTo(1);
  }

  private static ShardTable table(long... firstPoints) {
    return new ShardTable(
        IntStream.range(0, firstPoints.length).boxed().toList(), id -> id, id -> firstPoints[id]);
  }
}
