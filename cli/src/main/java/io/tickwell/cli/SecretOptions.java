package io.tickwell.cli;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Option;

/** Where a webhook's secrets come from. Other users can read arguments, but not the other two. */
final class SecretOptions {
  private static final int FILE_KIB = 4;
  private static final Splitter WORDS = Splitter.on(CharMatcher.whitespace()).omitEmptyStrings();

  @Option(
      names = "--webhook-secret",
      paramLabel = "SECRET",
      description =
          "A signing secret, whsec_ and then Base64. Up to three; they replace the queue's.")
  private List<String> typed = new ArrayList<>();

  @Option(
      names = "--webhook-secret-file",
      paramLabel = "FILE",
      description = "Read secrets from a file, one a line; - is standard input.")
  private List<Path> files = new ArrayList<>();

  @Option(
      names = "--webhook-secret-env",
      paramLabel = "NAME",
      description = "Read secrets from this environment variable.")
  private List<String> variables = new ArrayList<>();

  List<String> read(Map<String, String> environment) throws IOException {
    List<String> secrets = new ArrayList<>(typed);
    for (Path file : files) {
      String flag = "--webhook-secret-file";
      secrets.addAll(words(flag, InputFiles.read(flag, file, FILE_KIB).toStringUtf8()));
    }
    for (String name : variables) {
      secrets.addAll(words("--webhook-secret-env", environment.getOrDefault(name, "")));
    }
    return secrets;
  }

  /** The message leaves out the flag's value, which may be a secret given by mistake. */
  private static List<String> words(String flag, String text) {
    checkArgument(!text.isBlank(), "what %s names holds no secret", flag);
    return WORDS.splitToList(text);
  }
}
