package io.tickwell.it.faults;

import static io.tickwell.it.process.Patience.await;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import com.google.common.primitives.Longs;
import io.grpc.StatusRuntimeException;
import io.tickwell.client.ClientOptions;
import io.tickwell.client.Firing;
import io.tickwell.client.IfExists;
import io.tickwell.client.Task;
import io.tickwell.client.Tickwell;
import io.tickwell.client.Worker;
import io.tickwell.client.WorkerOptions;
import io.tickwell.it.fixture.Api;
import io.tickwell.it.history.Answer;
import io.tickwell.it.history.ControlChecker;
import io.tickwell.it.history.ControlChecker.Ending;
import io.tickwell.it.history.Event;
import io.tickwell.it.history.History;
import io.tickwell.it.history.SeriesChecker;
import io.tickwell.protocol.Times;
import io.tickwell.v1.BatchGetTasksResponse;
import io.tickwell.v1.GetQueueResponse;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.logging.Logger;
import org.awaitility.core.ConditionTimeoutException;

/**
 * Adds, cancels, reschedules and gets at a steady rate, and two SDK workers. It records all that
 * they see. The same clients carry the {@link SeriesTraffic} and the {@link ControlTraffic}.
 */
final class Traffic {
  /** The reason of a handler that is meant to fail. */
  static final String ON_PURPOSE = "on purpose";

  /** Kept, since a logger that nobody holds loses its filter. */
  private static final Logger WORKER_LOG = Logger.getLogger(Worker.class.getName());

  private static final String QUEUE = "soak";
  private static final int CALLS_PER_SECOND = 300;
  private static final int CALLS_PER_TASK = 6;

  /** An id is in use for about 4 s, so its calls fall before, during and after its firings. */
  private static final int OPEN_IDS = 4 * CALLS_PER_SECOND / CALLS_PER_TASK;

  private final History history = new History();
  private final Lab lab;
  private final Random random;
  private final List<Tickwell> clients = new ArrayList<>();
  private final List<Api> connections = new ArrayList<>();
  private final List<Caller> callers;
  private final Map<Firing, Long> unconfirmed = new ConcurrentHashMap<>();
  private final Pacer pacer = new Pacer();
  private final SeriesTraffic series;
  private final ControlTraffic controls;
  private long calls;
  private String lastId = "task-0";

  Traffic(Lab lab, long seed) {
    this.lab = lab;
    random = new Random(seed);
    WORKER_LOG.setFilter(line -> !line.getMessage().contains(ON_PURPOSE));
    // One client outlasts most faults, and the other gives up during them.
    for (int seconds : List.of(30, 2)) {
      Tickwell client =
          Tickwell.connect(
              lab.addresses(), ClientOptions.defaults().withDeadline(Duration.ofSeconds(seconds)));
      clients.add(client);
      client
          .queue(QUEUE)
          .work(
              WorkerOptions.defaults()
                  .withConcurrency(64)
                  .withAckListener(firing -> acked(firing, History.now())),
              this::handle);
    }
    lab.hosts().forEach(host -> connections.add(new Api(host.address())));
    callers = callersOn(QUEUE);
    series = new SeriesTraffic(clients);
    controls = new ControlTraffic(lab, clients, callersOn(ControlTraffic.QUEUE), seed);
    pacer.start(CALLS_PER_SECOND, this::call);
  }

  /** Waits until every shard answers through every node. */
  void awaitService() {
    for (Host host : lab.hosts()) {
      await("an answer from every shard through " + host)
          .ignoreException(StatusRuntimeException.class)
          .until(() -> unfinished(host, QUEUE) >= 0);
    }
  }

  /** Stops calling, lets every task fire, and reads each for the last time. */
  History finish() {
    series.stop();
    controls.stop();
    pacer.stop();
    Host host = lab.hosts().get(0);
    expect("every series to catch up", series::hasCaughtUp);
    series.cancel();
    expect(
        "every task to fire",
        () -> unfinished(host, QUEUE) + unfinished(host, ControlTraffic.QUEUE) == 0);
    clients.forEach(Tickwell::close);
    connections.forEach(Api::close);
    unconfirmed.keySet().forEach(firing -> acked(firing, Event.NEVER));
    long start = History.now();
    readLast(QUEUE, history.tasks())
        .forEach((id, last) -> history.add(id, new Event.Get(start, History.now(), last.state())));
    return history;
  }

  ListMultimap<SeriesChecker.Breach, String> checkSeries() {
    return series.check();
  }

  ListMultimap<ControlChecker.Breach, String> checkControls() {
    return controls.check(readLast(ControlTraffic.QUEUE, controls.ids()));
  }

  private List<Caller> callersOn(String queue) {
    List<Caller> all = new ArrayList<>();
    clients.forEach(
        client -> all.addAll(Collections.nCopies(3, new Caller.Sdk(client.queue(queue)))));
    connections.forEach(api -> all.add(new Caller.OneNode(api, queue)));
    return all;
  }

  private void expect(String what, Callable<Boolean> condition) {
    try {
      await(what)
          .ignoreException(StatusRuntimeException.class)
          .pollInterval(Duration.ofMillis(250))
          .until(condition);
    } catch (ConditionTimeoutException e) {
      lab.problem(e.getMessage());
    }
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
    switch (random.nextInt(6)) {
      case 0 ->
          record(id, caller.cancel(id), answer -> new Event.Cancel(start, History.now(), answer));
      case 1 -> record(id, caller.get(id), answer -> new Event.Get(start, History.now(), answer));
      case 2 -> reschedule(caller, id, start);
      default -> add(caller, id, start);
    }
  }

  private void reschedule(Caller caller, String id, long start) {
    Instant due =
        Instant.now().plusMillis(random.nextInt(-200, 2000)).truncatedTo(ChronoUnit.MILLIS);
    record(
        id,
        caller.reschedule(id, due),
        answer -> new Event.Reschedule(start, History.now(), answer, History.micros(due)));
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
    long earliest = History.micros(due) - (relative ? History.CLOCK_LAG_MICROS : 0);
    record(
        id,
        caller.add(relative ? task.in(delay) : task.at(due)),
        answer -> new Event.Add(start, History.now(), answer, ifExists, payload, earliest));
  }

  private void record(String id, CompletableFuture<Answer> call, Function<Answer, Event> event) {
    pacer.follow(call, answer -> history.add(id, event.apply(answer)));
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

  private Map<String, Ending> readLast(String queue, List<String> all) {
    Map<String, Ending> endings = new HashMap<>();
    for (List<String> ids : Lists.partition(all, 2000)) {
      List<BatchGetTasksResponse.Result> results =
          await("the last reads")
              .until(
                  () -> lab.hosts().get(0).ask(api -> api.getAll(queue, ids)),
                  answers -> answers.stream().allMatch(Traffic::isDefinite));
      Streams.forEachPair(
          ids.stream(), results.stream(), (id, result) -> endings.put(id, ending(result)));
    }
    return endings;
  }

  private static boolean isDefinite(BatchGetTasksResponse.Result result) {
    return result.hasTask() || result.getError().getCode() == io.tickwell.v1.Error.Code.NOT_FOUND;
  }

  private static Ending ending(BatchGetTasksResponse.Result result) {
    return new Ending(
        result.hasTask() ? Caller.stateOf(result.getTask()) : Answer.of(Answer.Outcome.NOT_FOUND),
        History.micros(Times.instant(result.getTask().getFinishTime())));
  }

  private static long unfinished(Host host, String name) {
    GetQueueResponse queue = host.ask(api -> api.queue(name));
    return queue.getScheduled() + queue.getFiring();
  }
}
