package io.tickwell.cli;

import static java.nio.file.attribute.PosixFilePermissions.fromString;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.common.io.MoreFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Which class-data archive the launcher picks, with a Java that only records its calls. */
class ArchiveScriptTest {
  private static final String FLAG = "-XX:SharedArchiveFile=";
  private static final Duration PATIENCE = Duration.ofMinutes(2);
  private static final String JAVA =
      """
      #!/bin/sh
      for flag; do
        case $flag in
          -XX:DumpLoadedClassList=*) echo 'A id: 1' >"${flag#*=}" ;;
          -XX:SharedArchiveFile=*) archive=${flag#*=} ;;
        esac
      done
      case $* in
        *-Xshare:dump*)
          echo half >"$archive"
          echo dump >>dumps
          while [ -e held ]; do sleep 0.05; done
          [ ! -e broken ] && echo whole >"$archive"
          ;;
        *) printf '%s\\n' "$@" ;;
      esac
      """;

  private final Map<String, String> environment = new HashMap<>();
  private Path root;
  private Path home;

  @BeforeEach
  void install(@TempDir Path directory) throws IOException {
    root = directory;
    home = root.resolve("a copy");
    for (String script : List.of("bin/tickwell", "bin/tickwell-archive")) {
      write(home.resolve(script), Files.readString(Path.of("src/main/distribution", script)));
    }
    write(home.resolve("lib/tickwell.jar"), "");
    write(home.resolve("lib/other.jar"), "");
    useJava("jdk");
  }

  @Test
  void anArchiveServesOneJavaOnePathAndOneSetOfJars() throws Exception {
    Path first = make();
    useJava("another jdk");
    Path second = awaitNewArchive();
    Files.setLastModifiedTime(home.resolve("lib/other.jar"), FileTime.fromMillis(0));
    Path third = awaitNewArchive();
    assertThat(List.of(first, second, third)).doesNotHaveDuplicates().allMatch(Files::exists);

    home = Files.move(home, root.resolve("moved"));
    awaitNewArchive();
    assertThat(archiveFiles()).hasSize(3);
  }

  @Test
  void startsNeitherWaitForAnUnfinishedArchiveNorUseIt() throws Exception {
    write(home.resolve("lib/classes.list"), "A");
    Path held = write(root.resolve("held"), "");
    try {
      assertThat(archive()).isEmpty();
      await().atMost(PATIENCE).until(() -> Files.exists(root.resolve("dumps")));
      assertThat(archive()).isEmpty();
      assertThat(start("bin/tickwell-archive").waitFor()).isEqualTo(1);
      assertThat(root.resolve("dumps")).hasContent("dump");
    } finally {
      Files.delete(held);
    }
    assertThat(awaitArchive()).hasContent("whole");
  }

  @Test
  void aFailureLeavesNoArchiveAndIsTriedAgainOnlyLater() throws Exception {
    Path broken = write(root.resolve("broken"), "");
    Process failed = start("bin/tickwell-archive");
    assertThat(failed.inputReader().readLine()).contains("Java failed");
    assertThat(failed.waitFor()).isEqualTo(1);
    Files.delete(broken);

    assertThat(start("bin/tickwell-archive").waitFor()).isEqualTo(1);
    assertThat(archiveFiles()).singleElement().matches(Files::isDirectory);
    Files.setLastModifiedTime(archiveFiles().get(0), FileTime.fromMillis(0));
    assertThat(make()).hasContent("whole");
  }

  @Test
  void replacesAnArchiveThatOthersCouldWrite() throws Exception {
    Path archive = Files.setPosixFilePermissions(make(), fromString("rw-rw-rw-"));

    assertThat(awaitNewArchive()).isEqualTo(archive);
    assertThat(Files.getPosixFilePermissions(archive)).isEqualTo(fromString("r--r--r--"));
  }

  @Test
  void neitherUsesNorMakesAnArchiveForAnotherUsersJars() throws Exception {
    assumeTrue(Files.getAttribute(root, "unix:uid").equals(0), "changing an owner needs root");
    make();
    Files.setAttribute(home.resolve("lib/tickwell.jar"), "unix:uid", 10001);

    assertThat(archive()).isEmpty();
    assertThat(start("bin/tickwell-archive").inputReader().readLine()).contains("as the owner");
  }

  @Test
  void theUsersSharingFlagsReplaceOurs() throws Exception {
    make();
    environment.put("TICKWELL_JAVA_OPTS", "-XX:AOTCache=mine");

    assertThat(archive()).isEmpty();
  }

  private Path make() throws IOException, InterruptedException {
    assertThat(start("bin/tickwell-archive").waitFor()).isZero();
    return archive().orElseThrow();
  }

  private Path awaitNewArchive() throws IOException {
    assertThat(archive()).isEmpty();
    return awaitArchive();
  }

  private Path awaitArchive() throws IOException {
    await().atMost(PATIENCE).until(() -> archive().isPresent());
    await().atMost(PATIENCE).until(() -> ProcessHandle.allProcesses().noneMatch(this::isOurs));
    return archive().orElseThrow();
  }

  private boolean isOurs(ProcessHandle process) {
    return process.info().commandLine().orElse("").contains(root.toString());
  }

  /** The archive that a start is given. */
  private Optional<Path> archive() throws IOException {
    List<String> output = start("bin/tickwell").inputReader().lines().toList();
    assertThat(output).contains("-jar").allMatch(line -> line.matches("-.*|/.*\\.jar"));
    return output.stream()
        .filter(flag -> flag.startsWith(FLAG))
        .findFirst()
        .map(flag -> Path.of(flag.substring(FLAG.length())));
  }

  private List<Path> archiveFiles() throws IOException {
    return MoreFiles.listFiles(home.resolve("lib")).stream()
        .filter(file -> file.getFileName().toString().startsWith("classes-"))
        .toList();
  }

  private void useJava(String name) throws IOException {
    write(root.resolve(name).resolve("bin/java"), JAVA);
    environment.put("JAVA_HOME", root.resolve(name).toString());
  }

  private Process start(String script) throws IOException {
    ProcessBuilder builder = new ProcessBuilder(home.resolve(script).toString());
    builder.environment().keySet().retainAll(List.of("PATH"));
    builder.environment().putAll(environment);
    return builder.directory(root.toFile()).redirectErrorStream(true).start();
  }

  private static Path write(Path file, String content) throws IOException {
    MoreFiles.createParentDirectories(file);
    Files.writeString(file, content);
    assertThat(file.toFile().setExecutable(true)).isTrue();
    return file;
  }
}
