package io.tickwell.it.api;

import static io.tickwell.it.fixture.Refusals.assertRefused;
import static io.tickwell.it.fixture.Requests.after;
import static io.tickwell.it.fixture.Requests.at;
import static io.tickwell.it.fixture.Requests.cancelOf;
import static io.tickwell.it.fixture.Requests.ids;
import static io.tickwell.it.fixture.Requests.later;
import static io.tickwell.it.fixture.Requests.newQueue;
import static io.tickwell.it.fixture.Requests.now;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;

import com.google.protobuf.ByteString;
import com.google.protobuf.Timestamp;
import io.grpc.Status;
import io.tickwell.protocol.Times;
import io.tickwell.v1.AddTaskRequest;
import io.tickwell.v1.BatchAddTasksRequest;
import io.tickwell.v1.CancelTaskRequest;
import io.tickwell.v1.ExtendRequest;
import io.tickwell.v1.Firing;
import io.tickwell.v1.TimerServiceGrpc.TimerServiceBlockingStub;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Each row is a bad request, then the field and the limit that its refusal must name. */
class BadInputIT extends OnEachTopology {
  private static final String TOO_LARGE = "x".repeat(256 * 1024 + 1);

  @TestFactory
  Stream<DynamicTest> addTask() {
    Instant millisAsSeconds = Instant.ofEpochSecond(System.currentTimeMillis() / 10);
    Instant secondsAsMillis = Instant.ofEpochMilli(Instant.now().getEpochSecond());
    return Stream.of(
        add(task().clearQueue(), "queue", "128"),
        add(task().setQueue("q".repeat(129)), "queue", "128"),
        add(task().setQueue("../q"), "queue", "letters"),
        add(task().setQueue("é"), "queue", "letters"),
        add(task().clearId(), "id", "256"),
        add(task().setId("é".repeat(129)), "id", "256"),
        add(task().clearSchedule(), "due_time", "delay"),
        add(at(queue, ID, secondsAsMillis), "due_time", "2000", "milliseconds"),
        add(at(queue, ID, millisAsSeconds), "due_time", "100 years", "milliseconds"),
        add(
            task().setDueTime(Timestamp.newBuilder().setSeconds(Long.MAX_VALUE)),
            "due_time",
            "100 years"),
        add(
            task().setDueTime(Timestamp.newBuilder().setSeconds(Long.MIN_VALUE)),
            "due_time",
            "2000"),
        add(
            task().setDueTime(Times.timestamp(Instant.now()).toBuilder().setNanos(-1)),
            "due_time.nanos"),
        add(after(queue, ID, ofMillis(-1)), "delay", "negative"),
        add(after(queue, ID, ofDays(36_526)), "delay", "100 years"),
        add(after(queue, ID, ofSeconds(Long.MAX_VALUE)), "delay", "100 years"),
        add(task().setText(TOO_LARGE), "text", "256 KiB"),
        add(task().setData(ByteString.copyFromUtf8(TOO_LARGE)), "data", "256 KiB"),
        add(task().putHeaders("k", "v".repeat(8 * 1024)), "headers", "8 KiB"),
        add(task().setIfExistsValue(99), "if_exists", "KEEP"),
        add(task().setRequestId("r".repeat(129)), "request_id", "128"));
  }

  @TestFactory
  Stream<DynamicTest> lookUps() {
    CancelTaskRequest longRequestId = cancelOf(queue, ID).setRequestId("r".repeat(129)).build();
    return Stream.of(
        row(() -> api.cancel("", ID), "queue", "128"),
        row(() -> api.cancel(queue, ""), "id", "256"),
        row(() -> timers().cancelTask(longRequestId), "request_id", "128"),
        row(() -> api.get("a b", ID), "queue", "letters"),
        row(() -> api.get(queue, "i".repeat(257)), "id", "256"),
        row(() -> api.queue(""), "queue", "128"));
  }

  @TestFactory
  Stream<DynamicTest> batches() {
    List<String> tooMany = ids("task", 10_001);
    BatchAddTasksRequest.Builder longRequestId = batch(1, task()).setRequestId("r".repeat(129));
    return Stream.of(
        addAll(batch(10_001, task()), "requests", "10000"),
        addAll(batch(17, task().setText(TOO_LARGE.substring(1))), "requests", "4 MiB"),
        addAll(longRequestId, "request_id", "128"),
        row(() -> api.cancelAll(queue, tooMany), "requests", "10000"),
        row(() -> api.getAll(queue, tooMany), "requests", "10000"));
  }

  @TestFactory
  Stream<DynamicTest> pulling() {
    return Stream.of(
        row(() -> api.pull("", 1, Duration.ZERO), "queue", "128"),
        row(() -> api.pull(queue, 10_001, Duration.ZERO), "max_tasks", "10000"),
        row(() -> api.pull(queue, -1, Duration.ZERO), "max_tasks", "10000"),
        row(() -> api.pull(queue, 1, ofSeconds(61)), "wait", "60 seconds"),
        row(() -> api.pull(queue, 1, ofSeconds(-1)), "wait", "negative"),
        row(() -> api.pull(queue, 1, Duration.ZERO, ofHours(13)), "hold", "12 hours"));
  }

  @TestFactory
  Stream<DynamicTest> settling() {
    String otherQueue = newQueue();
    api.add(now(otherQueue, ID));
    Firing real = api.take(otherQueue);
    Firing junk = Firing.newBuilder().setToken("junk!").build();
    ExtendRequest.Builder extend = ExtendRequest.newBuilder().addTokens(real.getToken());
    ExtendRequest longHold = extend.clone().setHold(Times.toProto(ofHours(13))).build();
    return Stream.of(
        row(() -> api.ack(junk), "tokens"),
        row(() -> api.ack(Firing.getDefaultInstance()), "tokens"),
        row(() -> api.ack(Collections.nCopies(10_001, real)), "tokens", "10000"),
        row(() -> api.fail(junk, "", Duration.ZERO), "tokens"),
        row(() -> api.fail(real, "", ofSeconds(-1)), "retry_after", "negative"),
        row(() -> timers().extend(extend.addTokens("junk!").build()), "tokens"),
        row(() -> timers().extend(longHold), "hold", "12 hours"));
  }

  private TimerServiceBlockingStub timers() {
    return api.timers();
  }

  private AddTaskRequest.Builder task() {
    return later(queue, ID);
  }

  private static BatchAddTasksRequest.Builder batch(int size, AddTaskRequest.Builder item) {
    return BatchAddTasksRequest.newBuilder()
        .addAllRequests(Collections.nCopies(size, item.build()));
  }

  private DynamicTest add(AddTaskRequest.Builder request, String... words) {
    return row(() -> api.add(request), words);
  }

  private DynamicTest addAll(BatchAddTasksRequest.Builder request, String... words) {
    return row(() -> timers().batchAddTasks(request.build()), words);
  }

  private DynamicTest row(ThrowingCallable call, String... words) {
    return DynamicTest.dynamicTest(
        String.join(", ", words),
        () -> {
          assertRefused(Status.Code.INVALID_ARGUMENT, call).contains(words);
          assertRefused(Status.Code.NOT_FOUND, () -> api.queue(queue));
        });
  }
}
