package io.tickwell.bench.load;

import java.nio.ByteBuffer;

/** The start of every payload, so that lateness does not rest on the system's word. */
public record Label(int number, long dueMillis) {
  public static final int BYTES = Integer.BYTES + Long.BYTES;

  public static Label of(byte[] payload) {
    ByteBuffer bytes = ByteBuffer.wrap(payload);
    return new Label(bytes.getInt(), bytes.getLong());
  }

  void writeTo(byte[] payload) {
    ByteBuffer.wrap(payload).putInt(number).putLong(dueMillis);
  }
}
