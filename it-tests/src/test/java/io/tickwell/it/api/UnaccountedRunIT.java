package io.tickwell.it.api;

import static io.tickwell.it.fixture.Requests.after;
import static io.tickwell.it.fixture.Requests.later;
import static io.tickwell.it.fixture.Requests.newQueue;
import static io.tickwell.it.fixture.Requests.now;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.tickwell.it.fixture.Api;
import io.tickwell.it.fixture.TestCluster;
import io.tickwell.v1.AddTaskRequest.IfExists;
import io.tickwell.v1.AddTaskResponse;
import io.tickwell.v1.CancelTaskResponse;
import io.tickwell.v1.Task;
import java.time.Duration;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A pull's hold ends with no word, so its handler may still be running. */
class UnaccountedRunIT {
  private final Api api = TestCluster.sharedSingle().api("n1");
  private final String queue = newQueue();

  @BeforeEach
  void loseAFiring() {
    api.add(now(queue, "id"));
    api.take(queue, 1, Duration.ofMillis(1));
    await()
        .atMost(Duration.ofMinutes(1))
        .until(() -> api.get(queue, "id").getState() == Task.State.SCHEDULED);
  }

  @Test
  void aReplacementCannotBeSurelyCancelledButCanBeExtended() {
    api.add(later(queue, "id").setText("kept").setIfExists(IfExists.REPLACE));

    AddTaskResponse extended =
        api.add(after(queue, "id", Duration.ofDays(1)).setIfExists(IfExists.EXTEND));

    assertThat(extended.getOutcome()).isEqualTo(AddTaskResponse.Outcome.EXTENDED);
    assertThat(extended.getTask().getText()).isEqualTo("kept");
    assertThat(api.cancel(queue, "id").getOutcome())
        .isEqualTo(CancelTaskResponse.Outcome.ALREADY_FIRING);
  }

  @Test
  void afterACancelHasSaidSoTheIdStartsAfresh() {
    assertThat(api.cancel(queue, "id").getOutcome())
        .isEqualTo(CancelTaskResponse.Outcome.ALREADY_FIRING);

    api.add(later(queue, "id"));

    assertThat(api.cancel(queue, "id").getOutcome())
        .isEqualTo(CancelTaskResponse.Outcome.CANCELLED);
  }
}
