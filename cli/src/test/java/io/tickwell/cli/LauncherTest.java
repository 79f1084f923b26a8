package io.tickwell.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs both scripts in a small checkout, where Maven and Java only record how they were called. */
class LauncherTest {
  private static final String MAVEN =
      """
      echo build >>builds
      if [ -e broken ]; then echo '[ERROR] it does not compile'; exit 1; fi
      mkdir -p cli/target/tickwell/bin
      cp launcher cli/target/tickwell/bin/tickwell
      touch cli/target/tickwell/VERSION
      """;

  private Path root;

  @BeforeEach
  void makeCheckout(@TempDir Path directory) throws IOException {
    root = directory.resolve("a checkout");
    for (String source :
        List.of("pom.xml", ".mvn/jvm.config", "cli/pom.xml", "cli/src/main/A.java")) {
      write(source, "");
    }
    write("tickwell", Files.readString(Path.of("../tickwell")));
    write("launcher", Files.readString(Path.of("src/main/distribution/bin/tickwell")));
    write("jdk/bin/mvn", "#!/bin/sh\n" + MAVEN);
    write("jdk/bin/java", "#!/bin/sh\nprintf '%s\\n' $$ \"$@\"");
  }

  @Test
  void buildsOnceAndBecomesTheJvm() throws Exception {
    List<Process> both = List.of(start("", "task", "a b *"), start("", "task", "a b *"));

    for (Process process : both) {
      assertThat(output(process)).startsWith("" + process.pid()).endsWith("task", "a b *");
    }
    assertThat(builds()).isEqualTo(1);
  }

  @Test
  void rebuildsOnlyForANewerSourceOfTheProgram() throws Exception {
    output(start(""));
    FileTime later = FileTime.from(Instant.now().plusSeconds(60));

    Files.setLastModifiedTime(write("cli/src/test/ATest.java", ""), later);
    Files.setLastModifiedTime(write("it-tests/src/main/B.java", ""), later);
    output(start(""));
    assertThat(builds()).isEqualTo(1);

    Files.setLastModifiedTime(root.resolve("cli/src/main/A.java"), later);
    output(start(""));
    assertThat(builds()).isEqualTo(2);
  }

  @Test
  void aFailedBuildRunsNothingAndIsTriedAgain() throws Exception {
    Path broken = write("broken", "");
    Process failed = start("");

    assertThat(failed.errorReader().lines()).contains("[ERROR] it does not compile");
    assertThat(output(failed)).isEmpty();
    assertThat(failed.waitFor()).isEqualTo(1);
    Files.delete(broken);
    assertThat(output(start(""))).contains("-jar");
  }

  @Test
  void takesOverTheLockOfABuildThatWasKilled() throws Exception {
    Process dead = new ProcessBuilder("true").start();
    dead.waitFor();
    Path lock = Files.createDirectories(root.resolve("target/launcher")).resolve("lock");
    Files.createSymbolicLink(lock, Path.of("" + dead.pid()));

    assertThat(output(start(""))).contains("-jar");
  }

  @Test
  void theUsersHeapAndCollectorReplaceOurs() throws Exception {
    assertThat(output(start("", "serve")))
        .contains("-XX:ErgoHeapSizeLimit=1g", "-XX:+ExitOnOutOfMemoryError");

    List<String> flags = output(start("-XX:MaxRAMPercentage=50 -XX:+UseZGC", "serve"));
    assertThat(flags)
        .contains("-XX:MaxRAMPercentage=50")
        .doesNotContain("-XX:ErgoHeapSizeLimit=1g");
    assertThat(flags).filteredOn(flag -> flag.endsWith("GC")).containsExactly("-XX:+UseZGC");
  }

  private Process start(String javaOptions, String... arguments) throws IOException {
    ProcessBuilder builder = new ProcessBuilder(Lists.asList(root + "/tickwell", arguments));
    Map<String, String> environment = builder.environment();
    environment.clear();
    environment.put("PATH", root + "/jdk/bin:" + System.getenv("PATH"));
    environment.put("JAVA_HOME", root + "/jdk");
    environment.put("TICKWELL_JAVA_OPTS", javaOptions);
    return builder.start();
  }

  private static List<String> output(Process process) {
    return process.inputReader().lines().toList();
  }

  private int builds() throws IOException {
    return Files.readAllLines(root.resolve("builds")).size();
  }

  private Path write(String name, String content) throws IOException {
    Path file = root.resolve(name);
    Files.createDirectories(file.getParent());
    Files.writeString(file, content);
    assertThat(file.toFile().setExecutable(true)).isTrue();
    return file;
  }
}
