package io.tickwell.it.faults;

import com.google.common.collect.ListMultimap;
import io.tickwell.client.Firing;
import io.tickwell.client.GiveUpException;
import io.tickwell.client.Missed;
import io.tickwell.client.RetryAfterException;
import io.tickwell.client.Task;
import io.tickwell.client.TaskQueue;
import io.tickwell.client.Tickwell;
import io.tickwell.it.history.Attempt;
import io.tickwell.it.history.History;
import io.tickwell.it.history.SeriesChecker;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentLinkedQueue;

/** Interval series of each {@link Missed} policy, whose handlers are at times slow or fail. */
final class SeriesTraffic {
  private static final String QUEUE = "series";
  private static final Duration INTERVAL = Duration.ofMillis(250);
  private static final int OF_EACH_POLICY = 3;

  private record Watched(Missed missed, Queue<Attempt> attempts) {}

  private final Instant start = Instant.now().truncatedTo(ChronoUnit.MILLIS);
  private final Map<String, Watched> byId = new TreeMap<>();
  private final TaskQueue queue;
  private long end;

  SeriesTraffic(List<Tickwell> clients) {
    queue = clients.get(0).queue(QUEUE);
    for (Missed missed : Missed.values()) {
      for (int i = 0; i < OF_EACH_POLICY; i++) {
        byId.put(missed + "-" + i, new Watched(missed, new ConcurrentLinkedQueue<>()));
      }
    }
    clients.forEach(client -> client.queue(QUEUE).work(this::handle));
    queue.addAll(
        byId.keySet().stream()
            .map(id -> Task.withId(id).every(INTERVAL).start(start).missed(byId.get(id).missed()))
            .toList());
  }

  /** Each series must go on to this moment. */
  void stop() {
    end = History.now();
  }

  boolean hasCaughtUp() {
    return series().stream().allMatch(series -> series.hasReached(end));
  }

  void cancel() {
    queue.cancelAll(List.copyOf(byId.keySet()));
  }

  /** Prints what happened, and gives the breaches. Call it once the workers have stopped. */
  ListMultimap<SeriesChecker.Breach, String> check() {
    List<SeriesChecker.Series> all = series();
    List<Attempt> attempts = all.stream().flatMap(series -> series.attempts().stream()).toList();
    Soak.show("runs of series", attempts.size());
    Soak.show("  to be tried again", attempts.stream().filter(run -> !run.last()).count());
    return SeriesChecker.check(all, end);
  }

  private List<SeriesChecker.Series> series() {
    return byId.entrySet().stream()
        .map(
            each ->
                new SeriesChecker.Series(
                    each.getKey(),
                    History.micros(start),
                    INTERVAL.toNanos() / 1000,
                    each.getValue().missed(),
                    List.copyOf(each.getValue().attempts())))
        .toList();
  }

  private void handle(Firing firing) throws InterruptedException {
    long began = History.now();
    long number = Duration.between(start, firing.dueTime()).dividedBy(INTERVAL);
    // Some are still running when the next two fall due.
    Thread.sleep(number % 16 == 5 ? INTERVAL.toMillis() * 5 / 2 : 2);
    boolean fails = number % 7 == 1 && firing.attempt() == 1;
    byId.get(firing.id())
        .attempts()
        .add(
            new Attempt(
                firing.firingId(), History.micros(firing.dueTime()), began, History.now(), !fails));
    if (fails) {
      throw new RetryAfterException(Duration.ofMillis(20), Traffic.ON_PURPOSE);
    }
    if (number % 7 == 3) {
      throw new GiveUpException(Traffic.ON_PURPOSE);
    }
  }
}
