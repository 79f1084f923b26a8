package io.tickwell.harness.scale;

import com.google.common.base.Strings;
import io.tickwell.bench.driver.Timer;
import io.tickwell.bench.load.Label;
import io.tickwell.bench.workload.Settings;
import java.util.HexFormat;
import java.util.Locale;
import java.util.concurrent.ThreadLocalRandom;

/** One way in which a load differs from the standard one. */
enum Shape {
  STANDARD,
  EMPTY_PAYLOADS,
  LARGE_PAYLOADS,
  SEQUENTIAL_IDS,
  LONG_IDS,
  MANY_QUEUES,
  MANY_WORKERS;

  private static final HexFormat HEX = HexFormat.of();
  private static final int ID_LENGTH = 16;
  private static final int LONG_ID_LENGTH = 200;

  String label() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  int payloadBytes() {
    return switch (this) {
      case EMPTY_PAYLOADS -> Label.BYTES;
      case LARGE_PAYLOADS -> 64 << 10;
      default -> Settings.STANDARD_PAYLOAD_BYTES;
    };
  }

  int queues() {
    return this == MANY_QUEUES ? 1_000 : 1;
  }

  int workersAQueue() {
    return this == MANY_WORKERS ? 500 : 1;
  }

  /** The timer to send for a standard one. Without a payload, the label rides in the id. */
  Timer disguise(Timer timer) {
    String id =
        switch (this) {
          case EMPTY_PAYLOADS -> timer.id() + HEX.formatHex(timer.payload());
          case SEQUENTIAL_IDS ->
              Strings.padStart(
                  Integer.toString(Label.of(timer.payload()).number()), ID_LENGTH, '0');
          case LONG_IDS -> timer.id() + randomHex(LONG_ID_LENGTH - ID_LENGTH);
          default -> timer.id();
        };
    return new Timer(id, timer.dueMillis(), this == EMPTY_PAYLOADS ? new byte[0] : timer.payload());
  }

  /** The payload that a timer had before its {@link #disguise}. */
  byte[] payload(String id, byte[] delivered) {
    return this == EMPTY_PAYLOADS ? HEX.parseHex(id, ID_LENGTH, id.length()) : delivered;
  }

  /** Padding would be compressed away. */
  private static String randomHex(int length) {
    byte[] bytes = new byte[length / 2];
    ThreadLocalRandom.current().nextBytes(bytes);
    return HEX.formatHex(bytes);
  }
}
