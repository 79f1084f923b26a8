package io.tickwell.server.simulation;

import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.SplittableRandom;
import java.util.function.BooleanSupplier;

/**
 * Simulated time and chance. Everything in a simulation runs as one of its events, on one thread.
 */
final class World {
  static final long MILLI = 1000;
  static final long SECOND = 1000 * MILLI;

  private static final long START = Instant.parse("2030-01-01T00:00:00Z").toEpochMilli() * MILLI;

  private record Event(long at, long order, Runnable action) {}

  final SplittableRandom random;

  private final PriorityQueue<Event> events =
      new PriorityQueue<>(Comparator.comparingLong(Event::at).thenComparingLong(Event::order));
  private final boolean traced;
  private long now = START;
  private long scheduled;

  /** Whether faults have stopped. */
  boolean healed;

  /** How far the leaders' wall clock is ahead. It may change only between two leaders. */
  long clockError;

  World(long seed, boolean traced) {
    random = new SplittableRandom(seed);
    this.traced = traced;
  }

  long micros() {
    return now;
  }

  long nanos() {
    return (now - START) * 1000;
  }

  void after(long micros, Runnable action) {
    events.add(new Event(now + micros, scheduled++, action));
  }

  /** Runs the action at random moments, this far apart on average, until faults stop. */
  void nowAndThen(long meanMicros, Runnable action) {
    after(
        random.nextLong(2 * meanMicros),
        () -> {
          if (!healed) {
            action.run();
            nowAndThen(meanMicros, action);
          }
        });
  }

  /** Runs events until the condition holds or the time is up, and returns whether it holds. */
  boolean run(long micros, BooleanSupplier condition) {
    long end = now + micros;
    while (!condition.getAsBoolean() && !events.isEmpty() && events.peek().at() <= end) {
      Event event = events.remove();
      now = event.at();
      event.action().run();
    }
    return condition.getAsBoolean();
  }

  boolean chance(double probability) {
    return random.nextDouble() < probability;
  }

  <T> T pick(List<T> options) {
    return options.get(random.nextInt(options.size()));
  }

  /** From a tenth of a millisecond up to the limit, with each order of magnitude as likely. */
  long span(long mostMicros) {
    return (long) (100 * Math.pow(mostMicros / 100.0, random.nextDouble()));
  }

  /** The time that a message takes. */
  long latency() {
    return span(!healed && chance(0.05) ? 1500 * MILLI : 5 * MILLI);
  }

  void trace(String format, Object... values) {
    if (traced) {
      System.out.printf("%10.3f %s%n", (now - START) / 1000.0, format.formatted(values));
    }
  }

  /** One direction of a connection: messages are delayed, but keep their order. */
  final class Pipe {
    private long lastArrival;

    void send(Runnable arrival) {
      lastArrival = Math.max(lastArrival, now + latency());
      after(lastArrival - now, arrival);
    }
  }
}
