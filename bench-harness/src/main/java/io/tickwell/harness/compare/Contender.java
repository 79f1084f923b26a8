package io.tickwell.harness.compare;

import static io.tickwell.bench.workload.Workload.ADD_1;
import static io.tickwell.bench.workload.Workload.ADD_64;
import static io.tickwell.bench.workload.Workload.LATE_10K;
import static io.tickwell.bench.workload.Workload.ORDERS;
import static io.tickwell.bench.workload.Workload.SUSTAINED;
import static java.util.stream.Collectors.joining;

import io.tickwell.bench.workload.Workload;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A system that can be measured: its servers, and the client that drives them. */
enum Contender {
  TICKWELL(null),
  TICKWELL_1(null),
  TICKWELL_GRPC(null),
  TICKWELL_HTTP(null),
  REDIS_3("redis"),
  REDIS_3_MERGING("redis"),
  REDIS_1("redis"),
  NATS("nats"),
  DB_SCHEDULER("postgres"),
  ROCKETMQ("rocketmq"),
  BEANSTALKD("beanstalkd"),
  QUARTZ("postgres");

  /** The name of the script that installs and starts a peer's servers. */
  final @Nullable String server;

  Contender(@Nullable String server) {
    this.server = server;
  }

  static Contender named(String label, boolean peer) {
    return all(peer)
        .filter(contender -> contender.label().equals(label))
        .findFirst()
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "'%s' is not one of %s"
                        .formatted(label, all(peer).map(Contender::label).collect(joining(", ")))));
  }

  String label() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  boolean isPeer() {
    return server != null;
  }

  boolean runs(Workload workload) {
    return switch (this) {
      case TICKWELL, TICKWELL_1, REDIS_3, REDIS_1 -> true;
      case TICKWELL_GRPC, TICKWELL_HTTP, REDIS_3_MERGING -> workload == ADD_1 || workload == ADD_64;
      case NATS, DB_SCHEDULER, ROCKETMQ, BEANSTALKD -> workload != ORDERS;
      // It is overloaded at 1,000 tasks a second already.
      case QUARTZ -> workload != ORDERS && workload != LATE_10K && workload != SUSTAINED;
    };
  }

  private static Stream<Contender> all(boolean peer) {
    return Stream.of(values()).filter(contender -> contender.isPeer() == peer);
  }
}
