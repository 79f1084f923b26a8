package io.tickwell.it.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.tickwell.it.process.Checkout;
import io.tickwell.it.process.Command;
import io.tickwell.it.process.Needs;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A short run of the fault harness. The soak has the other kinds of fault, and overlaps them. */
class FaultsIT {
  @Test
  void thePromisesHoldThroughFaults() {
    Needs.root();
    Stream.of("unshare", "nsenter", "ip", "tc", "nft", "faketime", "losetup", "mkfs.ext4", "perl")
        .forEach(Needs::program);

    String report =
        Command.of(
                Needs.program("setpriv"),
                "--pdeathsig",
                "KILL",
                Checkout.root().resolve("it-tests/harness").toString())
            .and(
                "faults",
                "1",
                "FREEZE",
                "CUT_FROM_PEERS",
                "CLOCK_STEP",
                "POWER_CUT_ALL",
                "TORN_LOG",
                "INTERRUPTED_SNAPSHOT")
            .with(Map.of("HARNESS_CLASS_PATH", System.getProperty("java.class.path")))
            .output();

    assertThat(report)
        .contains("log tails torn: ", "PASSED")
        .containsAnyOf("disks that dropped unsynced writes: ", "there are no loop devices")
        .containsPattern("handler runs: \\d{3}")
        .containsPattern("Reschedule: .*SCHEDULED")
        .containsPattern("runs of series: \\d{3}")
        .containsPattern("tasks under controls: .*DONE.*DEAD.*EXPIRED")
        .containsPattern("dead tasks retried: [1-9]")
        .containsPattern("pauses: [1-9]")
        .containsPattern("rows compared on three replicas: \\d{4}");
  }
}
