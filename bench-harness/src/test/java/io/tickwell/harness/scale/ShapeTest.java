package io.tickwell.harness.scale;

import static org.assertj.core.api.Assertions.assertThat;

import io.tickwell.bench.driver.Timer;
import io.tickwell.bench.load.Label;
import java.nio.ByteBuffer;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ShapeTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          STANDARD       | 0123456789abcdef | 100
          EMPTY_PAYLOADS | [0-9a-f]{40}     | 0
          LARGE_PAYLOADS | 0123456789abcdef | 65536
          SEQUENTIAL_IDS | 0000000000000042 | 100
          LONG_IDS       | [0-9a-f]{200}    | 100
          """)
  void sendsWhatItsNameSaysAndKeepsTheLabel(Shape shape, String id, int payloadBytes) {
    byte[] payload = ByteBuffer.allocate(shape.payloadBytes()).putInt(42).putLong(7_000).array();

    Timer sent = shape.disguise(new Timer("0123456789abcdef", 7_000, payload));

    assertThat(sent.id()).matches(id);
    assertThat(sent.payload()).hasSize(payloadBytes);
    assertThat(Label.of(shape.payload(sent.id(), sent.payload()))).isEqualTo(new Label(42, 7_000));
  }
}
