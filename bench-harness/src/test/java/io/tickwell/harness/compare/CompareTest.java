package io.tickwell.harness.compare;

import static org.assertj.core.api.Assertions.assertThat;

import io.tickwell.harness.sandbox.Commands;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;

class CompareTest {
  @TempDir Path out;

  @Test
  void aBadDataDirectoryLeavesEarlierResultsAlone() throws IOException {
    Path results = Files.writeString(out.resolve("results.json"), "earlier");

    assertThat(complaint("--data=" + out.resolve("typo"))).contains("typo is not a directory");
    assertThat(results).hasContent("earlier");
  }

  @Test
  void namesAnOutputDirectoryThatIsAFile() throws IOException {
    assertThat(complaint("--out=" + Files.createFile(out.resolve("file"))))
        .contains("--out", "is not a directory");
  }

  @Test
  void removesOnlyEarlierPlots() throws IOException {
    Path plot = Files.createFile(out.resolve("late-10k.svg"));
    Path other = Files.createFile(out.resolve("mine.svg"));
    LatenessPlot.removeAll(out);

    assertThat(plot).doesNotExist();
    assertThat(other).exists();
  }

  private String complaint(String... arguments) {
    StringWriter errors = new StringWriter();
    CommandLine command = new CommandLine(new Compare(out)).setErr(new PrintWriter(errors));
    assertThat(Commands.execute(command, arguments)).isEqualTo(2);
    return errors.toString();
  }
}
