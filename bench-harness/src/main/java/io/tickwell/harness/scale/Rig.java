package io.tickwell.harness.scale;

import static com.google.common.base.Preconditions.checkState;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.base.CharMatcher;
import com.google.common.base.Stopwatch;
import com.google.errorprone.annotations.FormatMethod;
import io.tickwell.bench.cluster.LocalCluster;
import io.tickwell.bench.driver.SdkQueue;
import io.tickwell.bench.load.TaskSeries;
import io.tickwell.bench.measure.Firings;
import io.tickwell.bench.workload.Result;
import io.tickwell.bench.workload.Settings;
import io.tickwell.cli.text.Figures;
import io.tickwell.client.Tickwell;
import io.tickwell.harness.sandbox.Checkout;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** A scenario's nodes, the gauges on them, and its output. */
record Rig(String title, LocalCluster cluster) {
  private static final long DAY_MILLIS = Duration.ofDays(1).toMillis();

  /** Returns once every node is ready. */
  static Rig start(String title, Path directory, int nodes)
      throws IOException, InterruptedException {
    LocalCluster cluster = LocalCluster.start(Checkout.launcher(), directory, nodes);
    cluster.awaitReady();
    return new Rig(title, cluster);
  }

  /** A workload's standard sizes, but for these. */
  static Settings settings(
      @Nullable Integer count, @Nullable Duration duration, Duration lead, int payloadBytes) {
    return new Settings(count, duration, Settings.STANDARD_WARM_UP, null, lead, payloadBytes);
  }

  static Settings settings(@Nullable Integer count, @Nullable Duration duration) {
    return settings(count, duration, Duration.ofHours(1), Settings.STANDARD_PAYLOAD_BYTES);
  }

  /** One to two days ahead, which outlasts any scenario. */
  static long farFuture() {
    return System.currentTimeMillis()
        + ThreadLocalRandom.current().nextLong(DAY_MILLIS, 2 * DAY_MILLIS);
  }

  static double seconds(Duration span) {
    return span.toNanos() / 1e9;
  }

  /** Throws if a promise was broken, so that such a run yields no figure. */
  static Firings kept(Firings firings) {
    checkState(firings.promisesKept(), "a promise was broken: %s", Figures.broken(firings));
    return firings;
  }

  static String lateness(Result result) {
    return Figures.text(kept(requireNonNull(result.firings())).lateness());
  }

  /** A new client, with connections and threads of its own. */
  Tickwell connect() {
    Tickwell tickwell = Tickwell.connect(cluster.addresses());
    tickwell.cluster();
    return tickwell;
  }

  TaskSeries series(String queue) {
    return new TaskSeries(new SdkQueue(connect().queue(queue)), Settings.STANDARD_PAYLOAD_BYTES);
  }

  @FormatMethod
  void say(String pattern, Object... values) {
    System.out.println(title + ": " + Figures.format(pattern, values));
  }

  /** The most that any node has had resident since it last started. */
  long peakRssMib() throws IOException {
    long peakKib = 0;
    for (String id : cluster.nodeIds()) {
      for (String line :
          Files.readAllLines(Path.of("/proc", Long.toString(cluster.pid(id)), "status"))) {
        if (line.startsWith("VmHWM:")) {
          peakKib =
              Math.max(peakKib, Long.parseLong(CharMatcher.inRange('0', '9').retainFrom(line)));
        }
      }
    }
    checkState(peakKib > 0, "no node is running");
    return peakKib >> 10;
  }

  Duration cpu(String id) {
    return ProcessHandle.of(cluster.pid(id))
        .flatMap(process -> process.info().totalCpuDuration())
        .orElseThrow(() -> new IllegalStateException("node " + id + " has exited"));
  }

  /** Waits until the node uses under a tenth of a core, and returns how long that took. */
  Duration awaitRest(String id) throws InterruptedException {
    Stopwatch waited = Stopwatch.createStarted();
    Duration before;
    do {
      before = cpu(id);
      Thread.sleep(2000);
    } while (cpu(id).minus(before).toMillis() > 200);
    return waited.elapsed();
  }

  /** All of a node's data directory, the Raft log included. */
  long diskBytes(String id) throws IOException {
    // The node deletes files meanwhile. du complains of them, and still gives the total.
    Process du =
        new ProcessBuilder("du", "-sB1", cluster.dataDirectory(id).toString())
            .redirectError(Redirect.DISCARD)
            .start();
    String line = new String(du.getInputStream().readAllBytes(), UTF_8);
    return Long.parseLong(line.substring(0, line.indexOf('\t')));
  }
}
