package io.tickwell.bench.demo;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import io.tickwell.bench.cluster.LocalCluster;
import io.tickwell.bench.driver.SdkQueue;
import io.tickwell.bench.load.Batch;
import io.tickwell.bench.load.Receiver;
import io.tickwell.bench.load.Senders;
import io.tickwell.bench.load.TaskSeries;
import io.tickwell.bench.measure.Firings;
import io.tickwell.bench.measure.Tally;
import io.tickwell.client.Tickwell;
import io.tickwell.v1.GetClusterResponse;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.function.Consumer;

/** Loads three real nodes, kills a leader half-way, and tallies what became of every task. */
public final class Demo {
  private static final int NODES = 3;
  private static final Map<String, String> SMALL_HEAP =
      Map.of("TICKWELL_JAVA_OPTS", "-Xms256m -Xmx256m");
  private static final int TASKS = 5_000;
  private static final int PER_SECOND = 500;
  private static final int CANCEL_EVERY = 10;
  private static final int PAYLOAD_BYTES = 100;

  /** Long enough that an add or a cancel that waits out the election is still in time. */
  private static final Duration DELAY = Duration.ofSeconds(5);

  /** Its add is half-way through the run, with tasks being added, cancelled and fired at once. */
  private static final int KILL_AT_TASK = 4_000;

  private final LocalCluster cluster;
  private final Tickwell tickwell;
  private final Consumer<String> narrator;
  private final TaskSeries series;
  private final Tally tally = new Tally(0);

  private Demo(LocalCluster cluster, Tickwell tickwell, Consumer<String> narrator) {
    this.cluster = cluster;
    this.tickwell = tickwell;
    this.narrator = narrator;
    series = new TaskSeries(new SdkQueue(tickwell.queue("demo")), PAYLOAD_BYTES);
  }

  /** Ends its nodes however it ends. Their files stay only if there is a fault to look into. */
  public static Firings run(Path launcher, Consumer<String> narrator)
      throws IOException, InterruptedException {
    Path directory = Files.createTempDirectory("tickwell-demo-");
    boolean wentWell = false;
    narrator.accept("Starting " + NODES + " nodes in " + directory);
    try (LocalCluster cluster = LocalCluster.start(launcher, directory, NODES, SMALL_HEAP);
        Tickwell tickwell = Tickwell.connect(cluster.addresses())) {
      Firings firings = new Demo(cluster, tickwell, narrator).playUnlessInterrupted();
      wentWell = firings.promisesKept();
      return firings;
    } finally {
      if (wentWell || Thread.currentThread().isInterrupted()) {
        MoreFiles.deleteRecursively(directory, RecursiveDeleteOption.ALLOW_INSECURE);
      } else {
        narrator.accept("The nodes' logs and data are kept in " + directory);
      }
    }
  }

  /** Ctrl-C ends the nodes too. With the interrupt still set, the client does not wait for them. */
  private Firings playUnlessInterrupted() throws IOException, InterruptedException {
    try {
      return play();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw e;
    }
  }

  private Firings play() throws IOException, InterruptedException {
    cluster.awaitReady();
    narrator.accept("Ready: " + cluster.peers());
    try (Receiver receiver = new Receiver(series, tally)) {
      narrator.accept(
          "Adding %d tasks at %d a second, each due in about %d s, and cancelling one in %d"
              .formatted(TASKS, PER_SECOND, DELAY.toSeconds() + 1, CANCEL_EVERY));
      new Senders(series, this::added).addSteadily(TASKS, PER_SECOND, DELAY, () -> true);
      narrator.accept("Waiting for the last tasks to fire");
      receiver.awaitFirings();
    }
    return tally.firings();
  }

  private void added(Batch batch) {
    tally.added(batch.from(), batch.to());
    if (batch.numbers().anyMatch(number -> number == KILL_AT_TASK)) {
      killALeader();
    }
    series.cancel(batch.numbers().filter(number -> number % CANCEL_EVERY == 0), tally);
  }

  private void killALeader() {
    GetClusterResponse.Shard shard =
        tickwell.cluster().getShardsList().stream()
            .filter(candidate -> !candidate.getLeader().isEmpty())
            .findFirst()
            .orElseThrow(() -> new IllegalStateException("no shard has a leader to kill"));
    String node = shard.getLeader();
    cluster.kill(node);
    narrator.accept(
        "Killed %s (pid %d), the leader of shard %d, with SIGKILL after %d firings"
            .formatted(node, cluster.pid(node), shard.getId(), tally.firings().fired()));
  }
}
