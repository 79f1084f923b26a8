package io.tickwell.it.history;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The events of every task. Thread-safe. */
public final class History {
  /** Cluster time may trail the true time by a round trip. */
  public static final long CLOCK_LAG_MICROS = 1_000_000;

  private final Map<String, List<Event>> byTask = new TreeMap<>();

  public static long now() {
    return micros(Instant.now());
  }

  public static long micros(Instant time) {
    return ChronoUnit.MICROS.between(Instant.EPOCH, time);
  }

  public synchronized void add(String task, Event event) {
    byTask.computeIfAbsent(task, id -> new ArrayList<>()).add(event);
  }

  public synchronized List<String> tasks() {
    return List.copyOf(byTask.keySet());
  }

  public synchronized List<Event> of(String task) {
    return List.copyOf(byTask.get(task));
  }

  public <E extends Event> Stream<E> all(Class<E> kind) {
    return tasks().stream().flatMap(task -> only(kind, of(task)));
  }

  static <E extends Event> Stream<E> only(Class<E> kind, List<Event> events) {
    return events.stream().filter(kind::isInstance).map(kind::cast);
  }
}
