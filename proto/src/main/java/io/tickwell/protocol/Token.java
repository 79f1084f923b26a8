package io.tickwell.protocol;

import com.google.protobuf.ByteString;
import com.google.protobuf.UnsafeByteOperations;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Base64;

/** Names one delivery: which task, which generation and attempt, and to whom. */
public record Token(TaskKey key, long generation, int attempt, long holder) {
  private static final Base64.Encoder ENCODER = Base64.getUrlEncoder().withoutPadding();
  private static final byte VERSION = 1;
  private static final int HEADER_BYTES = 1 + Long.BYTES + Integer.BYTES + Long.BYTES;
  private static final int MAX_NAME_BYTES = 1 + Limits.QUEUE_NAME_LENGTH + Limits.ID_BYTES;

  /**
   * Reads what {@link #encode} wrote.
   *
   * @throws IllegalArgumentException if the text is anything else
   */
  public static Token decode(String text) {
    byte[] bytes = Base64.getUrlDecoder().decode(text);
    int nameLength = bytes.length - HEADER_BYTES;
    if (nameLength < 3
        || nameLength > MAX_NAME_BYTES
        || bytes[0] != VERSION
        || Byte.toUnsignedInt(bytes[HEADER_BYTES]) > nameLength - 2) {
      throw new IllegalArgumentException("not a token");
    }
    TaskKey key = TaskKey.ofName(Arrays.copyOfRange(bytes, HEADER_BYTES, bytes.length));
    ByteBuffer header = ByteBuffer.wrap(bytes).position(1);
    return new Token(key, header.getLong(), header.getInt(), header.getLong());
  }

  /** The text as bytes, which a message can write without encoding them. */
  public ByteString encode() {
    ByteBuffer bytes = ByteBuffer.wrap(key.nameAfter(HEADER_BYTES));
    bytes.put(VERSION).putLong(generation).putInt(attempt).putLong(holder);
    return UnsafeByteOperations.unsafeWrap(ENCODER.encode(bytes.array()));
  }
}
