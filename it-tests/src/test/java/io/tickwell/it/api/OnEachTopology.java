package io.tickwell.it.api;

import static io.tickwell.it.fixture.Requests.newQueue;
import static io.tickwell.it.fixture.Requests.now;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import io.tickwell.it.fixture.Api;
import io.tickwell.it.fixture.Topology;
import io.tickwell.v1.Firing;
import io.tickwell.v1.Task;
import java.time.Duration;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** Runs each test on one node, and through a follower of the shard that owns {@link #ID}. */
@ParameterizedClass
@EnumSource(Topology.class)
abstract class OnEachTopology {
  static final String ID = "order-1";

  /** How long a test watches for a firing that must not come. */
  static final Duration QUIET = ofMillis(300);

  final String queue = newQueue();
  @Parameter Topology topology;
  Api api;

  @BeforeEach
  void connect() {
    api = topology.api(queue, ID);
  }

  void assertNothingFires() {
    assertThat(api.pull(queue, 100, QUIET)).isEmpty();
  }

  /** Adds {@link #ID}, due now, and takes its firing. */
  Firing fire() {
    api.add(now(queue, ID).setText("old"));
    return api.take(queue);
  }

  Task.State state() {
    return api.get(queue, ID).getState();
  }
}
