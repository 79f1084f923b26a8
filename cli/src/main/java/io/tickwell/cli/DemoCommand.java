package io.tickwell.cli;

import static com.google.common.base.Preconditions.checkArgument;

import io.tickwell.bench.demo.Demo;
import io.tickwell.bench.measure.Firings;
import io.tickwell.cli.text.Figures;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;

@Command(
    name = "demo",
    description = "Start three nodes, load them, kill a leader, and tally every task.")
final class DemoCommand implements Callable<Integer> {
  @Mixin private Output output = new Output();

  @Override
  public Integer call() throws IOException, InterruptedException {
    String launcher = System.getProperty("tickwell.launcher");
    checkArgument(launcher != null, "demo must be started with bin/tickwell");
    Shutdown.interruptOnSignal();
    Firings firings = Demo.run(Path.of(launcher), output::progress);
    output.print(Figures.json(firings), Figures.text(firings));
    if (!firings.promisesKept()) {
      output.complain("a promise was broken");
      return ExitCode.SOFTWARE;
    }
    return ExitCode.OK;
  }
}
