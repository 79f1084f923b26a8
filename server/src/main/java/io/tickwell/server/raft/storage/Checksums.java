package io.tickwell.server.raft.storage;

import com.google.common.hash.Hashing;
import com.google.common.primitives.Bytes;
import java.util.Arrays;
import java.util.Optional;

/** Contents of small files, each followed by its CRC-32C. */
public final class Checksums {
  private Checksums() {}

  public static byte[] append(byte[] contents) {
    return Bytes.concat(contents, Hashing.crc32c().hashBytes(contents).asBytes());
  }

  /** The contents, unless the file is damaged. */
  public static Optional<byte[]> verify(byte[] file) {
    byte[] contents = Arrays.copyOf(file, Math.max(0, file.length - Integer.BYTES));
    return Arrays.equals(file, append(contents)) ? Optional.of(contents) : Optional.empty();
  }
}
