package io.tickwell.harness.scale;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import io.grpc.Grpc;
import io.grpc.InsecureChannelCredentials;
import io.tickwell.bench.cluster.LocalCluster;
import io.tickwell.bench.driver.SdkQueue;
import io.tickwell.bench.load.Senders;
import io.tickwell.bench.workload.Bench;
import io.tickwell.bench.workload.Result;
import io.tickwell.bench.workload.Settings;
import io.tickwell.bench.workload.Workload;
import io.tickwell.client.Tickwell;
import io.tickwell.harness.sandbox.Checkout;
import io.tickwell.v1.AdminServiceGrpc;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;

/** One node: a burst by webhook, then late-1k by webhook, alone and beside a flood that hangs. */
record Webhooks(int count, Duration duration) implements Scenario {
  private static final String FLOODED = "flooded";
  private static final int LOADING_RATE = 40_000;

  @Override
  public String title() {
    return "webhooks";
  }

  @Override
  public Duration timeLimit() {
    return ALLOWANCE.plus(duration.multipliedBy(2)).plusSeconds(4L * count / SLOWEST_RATE);
  }

  @Override
  public void play(Path directory) throws Exception {
    WebhookReceiver receiver = new WebhookReceiver();
    LocalCluster node =
        LocalCluster.start(
            Checkout.launcher(),
            directory,
            1,
            Map.of("TICKWELL_WEBHOOK_ALLOW", receiver.address()));
    node.awaitReady();
    Rig rig = new Rig(title(), node);
    Tickwell tickwell = rig.connect();
    var admin =
        AdminServiceGrpc.newBlockingStub(
            Grpc.newChannelBuilder(node.addresses(), InsecureChannelCredentials.create()).build());
    Duration lead = Duration.ofSeconds(3 + count / LOADING_RATE);
    Bench bench =
        new Bench(
            name -> new WebhookQueue(new SdkQueue(tickwell.queue(name)), admin, receiver),
            Rig.settings(count, duration, lead, Settings.STANDARD_PAYLOAD_BYTES));

    Result burst = bench.run(Workload.BURST);
    Rig.kept(requireNonNull(burst.firings()));
    rig.say("burst of %,d delivered and acked at %,d/s", count, burst.perSecond());
    rig.say("late-1k alone: %s", Rig.lateness(bench.run(Workload.LATE_1K)));
    rig.say("peak RSS %,d MiB", rig.peakRssMib());

    WebhookQueue.setWebhook(admin, FLOODED, receiver.hanging());
    new Senders(rig.series(FLOODED), batch -> {})
        .addAtOnce(count, timeLimit(), number -> System.currentTimeMillis());
    String beside = Rig.lateness(bench.run(Workload.LATE_1K));
    checkState(receiver.unanswered() > 0, "the hanging endpoint got no request");
    rig.say("late-1k beside %,d due at a hanging endpoint: %s", count, beside);
    rig.say("requests left unanswered: %,d", receiver.unanswered());
    rig.say("peak RSS %,d MiB", rig.peakRssMib());
  }
}
