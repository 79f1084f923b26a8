package io.tickwell.cli;

import static com.google.common.base.Preconditions.checkArgument;

import io.grpc.Status;
import io.tickwell.cli.text.Escapes;
import io.tickwell.cli.text.TaskAnswers;
import io.tickwell.client.Firing;
import io.tickwell.client.GiveUpException;
import io.tickwell.client.Tickwell;
import io.tickwell.client.TickwellException;
import io.tickwell.client.Worker;
import io.tickwell.client.WorkerOptions;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "work",
    description =
        "Take a queue's due tasks, and print a line for each. Give one of --ack and --exec.")
@SuppressWarnings("NullAway.Init") // Picocli sets the fields.
final class WorkCommand extends ClientCommand {
  @Parameters(paramLabel = "QUEUE", description = "The queue's name.")
  private String queue;

  @Option(names = "--ack", description = "Finish each task once its line is written.")
  private boolean ack;

  @Option(
      names = "--exec",
      paramLabel = "COMMAND",
      description =
          "Run this with sh for each task, with the payload on standard input and the id in"
              + " TICKWELL_TASK_ID. Status 0 finishes the task, "
              + ShellHandler.GIVE_UP
              + " makes it dead, and any other retries it.")
  private @Nullable String script;

  @Option(
      names = "--count",
      paramLabel = "N",
      description = "Stop after N firings, failed ones included.")
  private @Nullable Long count;

  @Option(
      names = "--concurrency",
      paramLabel = "N",
      description = "Commands to run at once. Default: 1.")
  private int concurrency = 1;

  @Option(
      names = "--time-limit",
      paramLabel = "DURATION",
      description = "Kill a command after this long, and retry its task. Default: 15m.")
  private Duration timeLimit = Duration.ofMinutes(15);

  private final AtomicLong handled = new AtomicLong();
  private final AtomicReference<IOException> outputFailure = new AtomicReference<>();

  @Override
  boolean run(Tickwell tickwell) throws IOException, ExecutionException, InterruptedException {
    checkArgument(ack != (script != null), "give one of --ack and --exec");
    checkArgument(script == null || !script.isBlank(), "--exec needs a command");
    checkArgument(count == null || count > 0, "--count must be above zero");
    // A firing that another thread had already taken would be one too many.
    checkArgument(count == null || concurrency == 1, "--count needs a --concurrency of 1");
    WorkerOptions options =
        WorkerOptions.defaults().withConcurrency(concurrency).withTimeLimit(timeLimit);
    CompletableFuture<Worker> started = new CompletableFuture<>();
    Shutdown.onSignal(() -> started.thenAccept(Worker::stop));
    Worker worker = tickwell.queue(queue).work(options, this::handle);
    started.complete(worker);
    awaitReady(worker);
    worker.stopped().get();
    IOException failure = outputFailure.get();
    if (failure != null) {
      throw failure;
    }
    return true;
  }

  private static void awaitReady(Worker worker) throws ExecutionException, InterruptedException {
    try {
      worker.ready().get();
    } catch (ExecutionException e) {
      boolean stoppedFirst =
          e.getCause() instanceof TickwellException cause && cause.code() == Status.Code.CANCELLED;
      if (!stoppedFirst) {
        throw e;
      }
    }
  }

  private void handle(Firing firing) throws IOException, InterruptedException {
    try {
      print(firing);
      if (script != null) {
        execute(script, firing);
      }
    } finally {
      if (count != null && handled.incrementAndGet() == count) {
        Worker.current().stop();
      }
    }
  }

  /** A firing that nobody could read must not be acked. */
  private void print(Firing firing) throws IOException {
    try {
      output.print(firing.proto(), TaskAnswers.firing(firing.proto()));
    } catch (IOException e) {
      outputFailure.set(e);
      Worker.current().stop();
      throw e;
    }
  }

  private void execute(String script, Firing firing) throws IOException, InterruptedException {
    try {
      new ShellHandler(script, output.isJson()).handle(firing);
    } catch (IOException | GiveUpException e) {
      output.complain("task " + Escapes.quoted(firing.id()) + " failed: " + e.getMessage());
      throw e;
    }
  }
}
