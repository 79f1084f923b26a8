package io.tickwell.it.api;

import static io.tickwell.it.fixture.Refusals.assertRefused;
import static io.tickwell.it.fixture.Requests.after;
import static io.tickwell.it.fixture.Requests.at;
import static io.tickwell.it.fixture.Requests.later;
import static io.tickwell.it.fixture.Requests.now;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import io.grpc.Status;
import io.tickwell.it.fixture.Requests;
import io.tickwell.protocol.Times;
import io.tickwell.v1.AddTaskRequest;
import io.tickwell.v1.AddTaskResponse;
import io.tickwell.v1.CancelTaskResponse;
import io.tickwell.v1.Firing;
import io.tickwell.v1.Task;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class AddTaskIT extends OnEachTopology {
  @Test
  void showsTheTaskAsItWasGiven() {
    Instant before = Instant.now().truncatedTo(ChronoUnit.MILLIS);
    AddTaskResponse added = api.add(later(queue, ID).setText("héllo").putHeaders("trace", "t-1"));
    Instant after = Instant.now().plusMillis(1);

    Task task = added.getTask();
    assertThat(added.getOutcome()).isEqualTo(AddTaskResponse.Outcome.CREATED);
    assertThat(added.hasPreviousState()).isFalse();
    assertThat(task.getQueue()).isEqualTo(queue);
    assertThat(task.getId()).isEqualTo(ID);
    assertThat(task.getGeneration()).isPositive();
    assertThat(task.getState()).isEqualTo(Task.State.SCHEDULED);
    assertThat(task.getText()).isEqualTo("héllo");
    assertThat(task.getHeadersMap()).isEqualTo(Map.of("trace", "t-1"));
    assertThat(task.getAttempts()).isZero();
    assertThat(task.hasFinishTime()).isFalse();
    assertThat(Times.instant(task.getCreateTime())).isBetween(before, after);
    assertThat(Times.instant(task.getDueTime()).minus(Requests.FAR)).isBetween(before, after);
    for (String node : topology.cluster().ids()) {
      assertThat(topology.cluster().api(node).get(queue, ID)).isEqualTo(task);
    }
  }

  @Test
  void roundsADueTimeUpToAMillisecond() {
    Instant whole = Instant.now().plus(Requests.FAR).truncatedTo(ChronoUnit.SECONDS);

    Task task = api.add(at(queue, ID, whole.plusNanos(1))).getTask();

    assertThat(Times.instant(task.getDueTime())).isEqualTo(whole.plusMillis(1));
  }

  @Test
  void keepsTasksThatAreDueInAHundredYears() {
    Instant due = Instant.now().plus(ofDays(36_524)).truncatedTo(ChronoUnit.MILLIS);
    api.add(at(queue, ID, due));
    api.add(after(queue, "by-delay", ofDays(36_525)));

    assertNothingFires();
    assertThat(Times.instant(api.get(queue, ID).getDueTime())).isEqualTo(due);
    assertThat(Times.instant(api.get(queue, "by-delay").getDueTime())).isAfter(due);
    assertThat(api.cancel(queue, ID).getOutcome()).isEqualTo(CancelTaskResponse.Outcome.CANCELLED);
  }

  @Test
  void pastTimesFireOnceAndImpossibleOnesAreRefused() {
    api.add(at(queue, "yesterday", Instant.now().minus(ofDays(1))));
    api.add(at(queue, "earliest", Instant.parse("2000-01-01T00:00:00Z")));
    for (Instant impossible : List.of(Instant.EPOCH, Instant.EPOCH.minusSeconds(1))) {
      assertRefused(Status.Code.INVALID_ARGUMENT, () -> api.add(at(queue, ID, impossible)));
    }
    api.add(after(queue, "ordinary", ofMillis(100)));

    List<Firing> firings = api.take(queue, 3, Requests.FAR);

    assertThat(firings)
        .extracting(Firing::getId)
        .containsExactlyInAnyOrder("yesterday", "earliest", "ordinary");
    assertThat(api.ack(firings)).isEmpty();
    assertNothingFires();
  }

  @Test
  void keepsIdsExactly() {
    List<String> ids =
        List.of("a", "A", "a ", "a\0", "a\0b", "a/b", "a\n", "\u00e9", "e\u0301", "😀".repeat(64));
    api.addAll(ids, id -> now(queue, id).setText(id));

    List<Firing> firings = api.take(queue, ids.size(), Requests.FAR);

    assertThat(firings).extracting(Firing::getId).containsExactlyInAnyOrderElementsOf(ids);
    assertThat(firings).allMatch(firing -> firing.getText().equals(firing.getId()));
    assertThat(api.ack(firings)).isEmpty();
  }

  @Test
  void keepsQueuesApartWhenOneNameBeginsWithTheOther() {
    api.add(now(queue, "x1"));
    api.add(now(queue + "x", "1"));
    api.add(now(queue + "x", "x1"));

    assertThat(api.take(queue).getQueue()).isEqualTo(queue);
    assertNothingFires();
    assertThat(api.queue(queue + "x").getScheduled()).isEqualTo(2);
  }

  @Test
  void deliversATaskWithEveryFieldAtItsLimit() {
    String longQueue = queue + "._".repeat(64).substring(queue.length());
    byte[] data = new byte[256 * 1024];
    new Random(1).nextBytes(data);
    AddTaskRequest.Builder request =
        now(longQueue, "i".repeat(256))
            .setData(ByteString.copyFrom(data))
            .putHeaders("k", "v".repeat(8 * 1024 - 1))
            .setRequestId("r".repeat(128));
    api.add(request);

    Firing firing = api.take(longQueue);

    assertThat(firing.getData()).isEqualTo(request.getData());
    assertThat(firing.getHeadersMap()).isEqualTo(request.getHeadersMap());
    assertThat(api.ack(firing)).isEmpty();
  }

  @Test
  void anUnknownTaskIsNotFound() {
    assertRefused(Status.Code.NOT_FOUND, () -> api.get(queue, ID));
  }
}
