package io.tickwell.it.faults;

import static io.tickwell.it.process.Patience.await;

import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import com.google.common.primitives.Longs;
import com.google.common.util.concurrent.Futures;
import com.google.common.util.concurrent.MoreExecutors;
import io.grpc.StatusRuntimeException;
import io.tickwell.client.ClientOptions;
import io.tickwell.client.Firing;
import io.tickwell.client.IfExists;
import io.tickwell.client.Task;
import io.tickwell.client.Tickwell;
import io.tickwell.client.WorkerOptions;
import io.tickwell.it.fixture.Api;
import io.tickwell.it.history.Answer;
import io.tickwell.it.history.Event;
import io.tickwell.it.history.History;
import io.tickwell.it.process.Patience;
import io.tickwell.v1.BatchGetTasksResponse;
import io.tickwell.v1.GetQueueResponse;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.awaitility.core.ConditionTimeoutException;

/** Adds, cancels and gets at a steady rate, and two SDK workers. It records all that they see. */
final class Traffic {
  private static final String QUEUE = "soak";
  private static final int CALLS_PER_SECOND = 250;
  private static final int CALLS_PER_TASK = 5;

  /** An id is in use for about 4 s, so its calls fall before, during and after its firings. */
  private static final int OPEN_IDS = 4 * CALLS_PER_SECOND / CALLS_PER_TASK;

  /** A delay counts from cluster time, which may trail the true time by a round trip. */
  private static final Duration CLOCK_LAG = Duration.ofSeconds(1);

  private final History history = new History();
  private final Lab lab;
  private final Random random;
  private final List<Tickwell> clients = new ArrayList<>();
  private final List<Api> connections = new ArrayList<>();
  private final List<Caller> callers = new ArrayList<>();
  private final Map<Firing, Long> unconfirmed = new ConcurrentHashMap<>();
  private final AtomicInteger unanswered = new AtomicInteger();
  private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
  private final Future<?> calling;
  private long calls;
  private String lastId = "task-0";

  Traffic(Lab lab, long seed) {
    this.lab = lab;
    random = new Random(seed);
    // One client outlasts most faults, and the other gives up during them.
    for (int seconds : List.of(30, 2)) {
      Tickwell client =
          Tickwell.connect(
              lab.addresses(), ClientOptions.defaults().withDeadline(Duration.ofSeconds(seconds)));
      clients.add(client);
      callers.addAll(Collections.nCopies(3, new Caller.Sdk(client.queue(QUEUE))));
      client
          .queue(QUEUE)
          .work(
              WorkerOptions.defaults()
                  .withConcurrency(64)
                  .withAckListener(firing -> acked(firing, History.now())),
              this::handle);
    }
    lab.hosts().forEach(host -> connections.add(new Api(host.address())));
    connections.forEach(api -> callers.add(new Caller.OneNode(api, QUEUE)));
    calling =
        timer.scheduleAtFixedRate(
            this::call, 0, 1_000_000 / CALLS_PER_SECOND, TimeUnit.MICROSECONDS);
  }

  /** Waits until every shard answers through every node. */
  void awaitService() {
    for (Host host : lab.hosts()) {
      await("an answer from every shard through " + host)
          .ignoreException(StatusRuntimeException.class)
          .until(() -> unfinished(host) >= 0);
    }
  }

  /** Stops calling, lets every task fire, and reads each for the last time. */
  History finish() {
    if (!calling.cancel(false)) {
      Futures.getUnchecked(calling);
    }
    MoreExecutors.shutdownAndAwaitTermination(timer, Patience.LIMIT);
    await("the last answers").until(() -> unanswered.get() == 0);
    Host host = lab.hosts().get(0);
    try {
      await("every task to fire")
          .ignoreException(StatusRuntimeException.class)
          .pollInterval(Duration.ofMillis(250))
          .until(() -> unfinished(host) == 0);
    } catch (ConditionTimeoutException e) {
      lab.problem(e.getMessage());
    }
    clients.forEach(Tickwell::close);
    connections.forEach(Api::close);
    unconfirmed.keySet().forEach(firing -> acked(firing, Event.NEVER));
    Lists.partition(history.tasks(), 2000).forEach(ids -> readLast(host, ids));
    return history;
  }

  private void call() {
    calls++;
    // Calls that race on one task are the ones most likely to show a fault.
    String id =
        random.nextInt(4) == 0
            ? lastId
            : "task-" + (calls / CALLS_PER_TASK + random.nextInt(OPEN_IDS));
    lastId = id;
    Caller caller = callers.get(random.nextInt(callers.size()));
    long start = History.now();
    switch (random.nextInt(5)) {
      case 0 ->
          record(id, caller.cancel(id), answer -> new Event.Cancel(start, History.now(), answer));
      case 1 -> record(id, caller.get(id), answer -> new Event.Get(start, History.now(), answer));
      default -> add(caller, id, start);
    }
  }

  private void add(Caller caller, String id, long start) {
    long payload = calls;
    byte[] data = new byte[random.nextInt(Long.BYTES, 4096)];
    random.nextBytes(data);
    ByteBuffer.wrap(data).putLong(payload);
    IfExists ifExists = IfExists.values()[random.nextInt(IfExists.values().length)];
    Duration delay = Duration.ofMillis(Math.max(0, random.nextInt(-200, 2000)));
    Instant due = Instant.now().plus(delay);
    boolean relative = random.nextInt(4) == 0;
    Task task = Task.withId(id).data(data).ifExists(ifExists);
    long earliest = History.micros(relative ? due.minus(CLOCK_LAG) : due);
    record(
        id,
        caller.add(relative ? task.in(delay) : task.at(due)),
        answer -> new Event.Add(start, History.now(), answer, ifExists, payload, earliest));
  }

  private void record(String id, CompletableFuture<Answer> call, Function<Answer, Event> event) {
    unanswered.incrementAndGet();
    call.exceptionally(Caller::answerTo)
        .thenAccept(answer -> history.add(id, event.apply(answer)))
        .thenRun(unanswered::decrementAndGet);
  }

  private void handle(Firing firing) throws InterruptedException {
    long payload = Longs.fromByteArray(firing.data());
    history.add(
        firing.id(),
        new Event.Run(
            History.now(),
            firing.generation(),
            payload,
            History.micros(firing.dueTime()),
            firing.redelivered()));
    // Some handlers are still running when a new leader takes over.
    Thread.sleep(payload % 16 == 0 ? 1500 : payload % 16);
    unconfirmed.put(firing, History.now());
  }

  private void acked(Firing firing, long confirmed) {
    Long returned = unconfirmed.remove(firing);
    if (returned != null) {
      history.add(firing.id(), new Event.Ack(returned, confirmed, firing.generation()));
    }
  }

  private void readLast(Host host, List<String> ids) {
    long start = History.now();
    List<BatchGetTasksResponse.Result> results =
        await("the last reads")
            .until(
                () -> host.ask(api -> api.getAll(QUEUE, ids)),
                all ->
                    all.stream()
                        .allMatch(
                            result ->
                                result.hasTask()
                                    || result.getError().getCode()
                                        == io.tickwell.v1.Error.Code.NOT_FOUND));
    Streams.forEachPair(
        ids.stream(),
        results.stream(),
        (id, result) -> {
          Answer answer =
              Answer.of(
                  result.hasTask() ? result.getTask().getState() : result.getError().getCode(),
                  result.getTask().getGeneration());
          history.add(id, new Event.Get(start, History.now(), answer));
        });
  }

  private static long unfinished(Host host) {
    GetQueueResponse queue = host.ask(api -> api.queue(QUEUE));
    return queue.getScheduled() + queue.getFiring();
  }
}
