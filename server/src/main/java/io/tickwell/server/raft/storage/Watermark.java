package io.tickwell.server.raft.storage;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import com.google.common.primitives.Longs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * An index that a replica has applied, and so has synced. Without it, a log that has lost its end
 * would look whole. It is only a lower bound, so it is never synced, and ignored if unreadable.
 */
final class Watermark {
  private static final long NONE = -1;

  private final Path file;
  private long written = NONE;

  Watermark(Path root) {
    file = root.resolve("applied");
  }

  long read() throws IOException {
    return Files.exists(file)
        ? Checksums.verify(Files.readAllBytes(file)).map(Longs::fromByteArray).orElse(NONE)
        : NONE;
  }

  void raise(long index) throws IOException {
    if (index > written) {
      // In place, which takes no more of a full disk and leaves no moment without a mark.
      Files.write(file, Checksums.append(Longs.toByteArray(index)), CREATE, WRITE);
      written = index;
    }
  }
}
