package io.tickwell.it.faults;

import com.google.common.collect.EnumMultiset;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multiset;
import io.tickwell.client.Firing;
import io.tickwell.client.GiveUpException;
import io.tickwell.client.QueueUpdate;
import io.tickwell.client.Task;
import io.tickwell.client.Tickwell;
import io.tickwell.client.WorkerOptions;
import io.tickwell.it.history.Answer;
import io.tickwell.it.history.Attempt;
import io.tickwell.it.history.ControlChecker;
import io.tickwell.it.history.ControlChecker.Call;
import io.tickwell.it.history.ControlChecker.Ending;
import io.tickwell.it.history.ControlChecker.Life;
import io.tickwell.it.history.Event;
import io.tickwell.it.history.History;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;

/**
 * A queue with a limit in flight, which is paused now and then so that a backlog presses on the
 * limit. Some of its tasks expire, and others give up and are retried.
 */
final class ControlTraffic {
  static final String QUEUE = "controlled";

  private static final int CALLS_PER_SECOND = 40;
  private static final int MAX_IN_FLIGHT = 8;
  private static final long HANDLER_MILLIS = 30;
  private static final String DYING = "dying-";

  /** Retries go to this many of the latest dying tasks, some of which are still alive. */
  private static final int RECENT = 30;

  private record Watched(
      long due, long expiry, Queue<Call> adds, Queue<Call> retries, Queue<Attempt> attempts) {}

  private final Map<String, Watched> byId = new ConcurrentHashMap<>();
  private final Pacer pacer = new Pacer();
  private final Random random;
  private final List<Caller> callers;
  private final Pauser pauser;
  private List<ControlChecker.Pause> pauses = List.of();
  private int dying;

  ControlTraffic(Lab lab, List<Tickwell> clients, List<Caller> callers, long seed) {
    this.callers = callers;
    random = new Random(seed);
    clients.get(0).queue(QUEUE).update(QueueUpdate.create().maxInFlight(MAX_IN_FLIGHT));
    WorkerOptions roomy = WorkerOptions.defaults().withConcurrency(4 * MAX_IN_FLIGHT);
    clients.forEach(client -> client.queue(QUEUE).work(roomy, this::handle));
    pauser = new Pauser(lab, QUEUE);
    pacer.start(CALLS_PER_SECOND, this::call);
  }

  void stop() {
    pauses = pauser.stop();
    pacer.stop();
  }

  List<String> ids() {
    return List.copyOf(byId.keySet());
  }

  /** Prints what happened, and gives the breaches. Call it once the workers have stopped. */
  ListMultimap<ControlChecker.Breach, String> check(Map<String, Ending> endings) {
    List<Life> lives = ids().stream().map(id -> life(id, endings.get(id))).toList();
    Multiset<Answer.Outcome> states = EnumMultiset.create(Answer.Outcome.class);
    lives.forEach(life -> states.add(life.ending().state().outcome()));
    Soak.show("tasks under controls", lives.size() + " " + states);
    Soak.show("  dead tasks retried", lives.stream().mapToLong(Life::confirmedRetries).sum());
    Soak.show("  pauses", pauses.size());
    Soak.show("  most in flight", ControlChecker.mostAtOnce(lives) + " of " + MAX_IN_FLIGHT);
    return ControlChecker.check(lives, pauses, MAX_IN_FLIGHT);
  }

  private Life life(String id, Ending ending) {
    Watched task = byId.get(id);
    return new Life(
        id,
        task.adds().element(),
        task.due(),
        task.expiry(),
        id.startsWith(DYING),
        List.copyOf(task.retries()),
        List.copyOf(task.attempts()),
        ending);
  }

  private void call() {
    Caller caller = callers.get(random.nextInt(callers.size()));
    Instant due = Instant.now().plusMillis(random.nextInt(300)).truncatedTo(ChronoUnit.MILLIS);
    String id = "task-" + byId.size();
    int kind = dying == 0 ? 0 : random.nextInt(8);
    switch (kind) {
      case 0 -> add(caller, DYING + dying++, due, null);
      case 1 -> add(caller, id, due, Duration.ofHours(1));
      case 2 -> add(caller, id, due.minusSeconds(5), Duration.ofSeconds(1));
      case 3, 4, 5 -> add(caller, id, due, Duration.ofMillis(random.nextInt(1, 800)));
      default -> {
        String dead = DYING + random.nextInt(Math.max(0, dying - RECENT), dying);
        long start = History.now();
        record(start, caller.retry(dead), byId.get(dead).retries());
      }
    }
  }

  private void add(Caller caller, String id, Instant due, Duration expireAfter) {
    Watched watched =
        new Watched(
            History.micros(due),
            expireAfter == null ? Event.NEVER : History.micros(due.plus(expireAfter)),
            new ConcurrentLinkedQueue<>(),
            new ConcurrentLinkedQueue<>(),
            new ConcurrentLinkedQueue<>());
    byId.put(id, watched);
    Task task = Task.withId(id).at(due);
    long start = History.now();
    record(
        start,
        caller.add(expireAfter == null ? task : task.expireAfter(expireAfter)),
        watched.adds());
  }

  private void record(long start, CompletableFuture<Answer> call, Queue<Call> calls) {
    pacer.follow(call, answer -> calls.add(new Call(start, History.now(), answer)));
  }

  private void handle(Firing firing) throws InterruptedException {
    long began = History.now();
    Thread.sleep(HANDLER_MILLIS);
    byId.get(firing.id())
        .attempts()
        .add(
            new Attempt(
                firing.firingId(), History.micros(firing.dueTime()), began, History.now(), true));
    if (firing.id().startsWith(DYING)) {
      throw new GiveUpException(Traffic.ON_PURPOSE);
    }
  }
}
