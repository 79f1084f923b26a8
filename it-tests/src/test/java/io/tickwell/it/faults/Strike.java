package io.tickwell.it.faults;

import static io.tickwell.it.process.Patience.await;
import static java.util.stream.Collectors.joining;

import com.google.protobuf.util.Durations;
import io.grpc.StatusRuntimeException;
import io.tickwell.it.process.Patience;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Random;

/** The ways to hurt a node. Each returns what undoes it. */
record Strike(Lab lab, Host victim, Random random) {
  private static final String ANY = "meta l4proto tcp";
  private static final String NODE_PORTS = "tcp dport %d-%d".formatted(Host.PORT, Host.PORT + 2);
  private static final List<Duration> CLOCK_ERRORS =
      List.of(Duration.ofSeconds(2), Duration.ofMinutes(1), Duration.ofDays(365));

  Fault.Cure kill() {
    victim.kill();
    return victim::start;
  }

  Fault.Cure killAll() {
    Host.kill(lab.hosts());
    return () -> lab.hosts().forEach(Host::start);
  }

  Fault.Cure freeze() {
    victim.signal("STOP");
    return () -> victim.signal("CONT");
  }

  Fault.Cure terminate() {
    victim.signal("TERM");
    return () -> {
      if (victim.exitStatus() != 0) {
        lab.problem(victim + " answered SIGTERM with status " + victim.exitStatus());
      }
      victim.start();
    };
  }

  Fault.Cure isolate() {
    return victim.cable().drop(ANY, ANY);
  }

  Fault.Cure cutFromPeers() {
    return victim.cable().drop("ip saddr " + peers(), "ip daddr " + peers());
  }

  Fault.Cure cutOneLink() {
    String peer = pick(lab.others(victim)).ip();
    return victim.cable().drop("ip saddr " + peer, "ip daddr " + peer);
  }

  /** TCP needs packets both ways, so this cuts either all packets or just the calls one way. */
  Fault.Cure cutOneWay() {
    String match = peers() + " " + pick(List.of(ANY, NODE_PORTS));
    return random.nextBoolean()
        ? victim.cable().drop("ip saddr " + match, "")
        : victim.cable().drop("", "ip daddr " + match);
  }

  Fault.Cure losePackets() {
    String some = "numgen random mod 100 lt " + random.nextInt(5, 31);
    return victim.cable().drop(some, some);
  }

  /** The load is more than these rates carry, so the queue stays full. */
  Fault.Cure delayPackets() {
    return victim.cable().throttle(random.nextInt(500, 1500), random.nextInt(50, 500));
  }

  /** Half of the time, the node also has to start with the wrong time. */
  Fault.Cure stepClock() throws IOException {
    Duration error = pick(CLOCK_ERRORS).multipliedBy(random.nextBoolean() ? 1 : -1);
    victim.setClock(error);
    if (random.nextBoolean()) {
      kill().apply();
    }
    awaitClock(error);
    // Past the time after which a step on a majority would be adopted.
    Instant longEnough = Instant.now().plusSeconds(6);
    return () -> {
      Patience.sleepUntil(longEnough);
      victim.setClock(Duration.ZERO);
      awaitClock(Duration.ZERO);
    };
  }

  Fault.Cure cutPower() throws IOException {
    Fault.Cure restart = kill();
    dropUnsynced(victim);
    return restart;
  }

  /** The only fault that can show a missing sync, since after any other a peer has the entry. */
  Fault.Cure cutAllPower() throws IOException {
    Fault.Cure restart = killAll();
    for (Host host : lab.hosts()) {
      dropUnsynced(host);
    }
    return restart;
  }

  Fault.Cure tearLog() throws IOException {
    Fault.Cure restart = cutPower();
    for (String group : victim.files().groups()) {
      if (LogFiles.tear(victim.files().segments(group), random)) {
        lab.count("log tails torn");
      }
    }
    return restart;
  }

  Fault.Cure corruptLog() throws IOException {
    Fault.Cure restart = kill();
    if (LogFiles.corrupt(victim.files().segments(pick(victim.files().groups())))) {
      lab.count("log records corrupted");
    }
    return restart;
  }

  Fault.Cure emptyDisk() throws IOException {
    Fault.Cure restart = kill();
    victim.disk().empty();
    return restart;
  }

  /** Makes the node need snapshots, and hurts it or the sender while one is arriving. */
  Fault.Cure interruptSnapshot() throws IOException {
    Fault.Cure unthrottle = victim.cable().throttle(80_000, 50);
    emptyDisk().apply();
    await(victim + " to receive a snapshot")
        .pollInterval(Duration.ofMillis(20))
        .until(() -> victim.files().isReceivingSnapshot() || victim.isReady());
    if (victim.files().isReceivingSnapshot()) {
      lab.count("snapshot transfers interrupted");
    }
    // Each peer leads a shard, and so is sending a snapshot or is about to.
    Host target = random.nextBoolean() ? victim : pick(lab.others(victim));
    Fault fault = pick(List.of(Fault.KILL, Fault.POWER_CUT, Fault.FREEZE, Fault.ISOLATE));
    Fault.Cure cure = fault.inflict(new Strike(lab, target, random));
    unthrottle.apply();
    return cure;
  }

  private void dropUnsynced(Host host) throws IOException {
    if (host.disk().losePower()) {
      lab.count("disks that dropped unsynced writes");
    }
  }

  private void awaitClock(Duration error) {
    await("the clock of %s to show as %s off".formatted(victim, error))
        .ignoreException(StatusRuntimeException.class)
        .pollInterval(Duration.ofMillis(200))
        .until(
            () ->
                victim.ask(api -> api.cluster()).getNodesList().stream()
                    .filter(node -> node.getId().equals(victim.id()))
                    .anyMatch(
                        node ->
                            Math.abs(Durations.toMillis(node.getClockOffset()) - error.toMillis())
                                < 500));
  }

  private String peers() {
    return lab.others(victim).stream().map(Host::ip).collect(joining(", ", "{ ", " }"));
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
