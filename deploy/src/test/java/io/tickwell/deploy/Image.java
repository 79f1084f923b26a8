package io.tickwell.deploy;

import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import com.google.gson.Gson;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** The Dockerfile's last stage. */
final class Image {
  /** Where the base image keeps its JRE. */
  static final String JAVA_HOME = "/opt/java/openjdk";

  private final List<String> instructions;
  private final int stages;

  Image(Path dockerfile) throws IOException {
    List<String> all = Files.readString(dockerfile).replace("\\\n", " ").lines().toList();
    int[] starts =
        IntStream.range(0, all.size()).filter(i -> all.get(i).startsWith("FROM ")).toArray();
    stages = starts.length;
    instructions = all.subList(starts[stages - 1], all.size());
  }

  int stages() {
    return stages;
  }

  /** The arguments of each instruction of this kind. */
  List<String> all(String instruction) {
    return instructions.stream()
        .filter(line -> line.startsWith(instruction + " "))
        .map(line -> line.substring(instruction.length()).strip())
        .toList();
  }

  String only(String instruction) {
    return Iterables.getOnlyElement(all(instruction));
  }

  List<String> entryPoint() {
    return List.of(new Gson().fromJson(only("ENTRYPOINT"), String[].class));
  }

  /** The base image's variables, then the ENV instructions. */
  Map<String, String> environment() {
    Map<String, String> variables = new LinkedHashMap<>();
    variables.put("JAVA_HOME", JAVA_HOME);
    variables.put("PATH", JAVA_HOME + "/bin:/usr/sbin:/usr/bin:/sbin:/bin");
    for (String assignment : all("ENV")) {
      String[] parts = assignment.split("=", 2);
      variables.put(parts[0], parts[1].replace("$PATH", variables.get("PATH")));
    }
    return variables;
  }

  /** The source and the target of the one COPY, which brings in the distribution. */
  List<String> copy() {
    return Splitter.on(' ').splitToStream(only("COPY")).filter(w -> !w.startsWith("--")).toList();
  }
}
