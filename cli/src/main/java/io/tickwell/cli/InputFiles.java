package io.tickwell.cli;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.protobuf.ByteString;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** Reads a file that a flag names, or standard input for {@code -}. */
final class InputFiles {
  private InputFiles() {}

  static ByteString read(String flag, Path file, int limitKib) throws IOException {
    checkArgument(!Files.isDirectory(file), "%s %s is a directory", flag, file);
    try (InputStream input = file.toString().equals("-") ? System.in : Files.newInputStream(file)) {
      byte[] bytes = input.readNBytes(limitKib * 1024 + 1);
      checkArgument(
          bytes.length <= limitKib * 1024,
          "%s %s is over the limit of %s KiB",
          flag,
          file,
          limitKib);
      return ByteString.copyFrom(bytes);
    }
  }
}
