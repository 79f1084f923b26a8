package io.tickwell.it.history;

import static io.tickwell.it.history.Answer.Outcome.CREATED;
import static io.tickwell.it.history.Answer.Outcome.DEAD;
import static io.tickwell.it.history.Answer.Outcome.DONE;
import static io.tickwell.it.history.Answer.Outcome.EXPIRED;
import static io.tickwell.it.history.Answer.Outcome.FIRING;
import static io.tickwell.it.history.Answer.Outcome.NOT_FOUND;
import static io.tickwell.it.history.Answer.Outcome.SCHEDULED;
import static io.tickwell.it.history.Answer.Outcome.UNKNOWN;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import java.util.Comparator;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * Finds broken promises in a queue that has a limit in flight and is paused now and then, and whose
 * tasks expire, or die and are retried. It assumes that no worker died. Times are as in {@link
 * Event}.
 */
public final class ControlChecker {
  /** The ways in which such a queue can be wrong. */
  public enum Breach {
    WRONG_ENDING,
    RUN_MISSING,
    RUN_UNASKED,
    RETRIED_WHILE_ALIVE,
    RAN_WHILE_PAUSED,
    RAN_AFTER_EXPIRY,
    OVER_MAX_IN_FLIGHT
  }

  /** From when a pause was confirmed until the resume was first sent. */
  public record Pause(long from, long to) {}

  /** An add or a {@code RetryTask}. */
  public record Call(long start, long end, Answer answer) {}

  /** A task as it was read once everything had had time to fire. */
  public record Ending(Answer state, long finishTime) {}

  /**
   * A task that was added once.
   *
   * @param expiry its due time plus {@code expire_after}, or {@link Event#NEVER}
   * @param givesUp whether its handler gives up every time; if not, it succeeds
   */
  public record Life(
      String id,
      Call add,
      long due,
      long expiry,
      boolean givesUp,
      List<Call> retries,
      List<Attempt> attempts,
      Ending ending) {
    public long confirmedRetries() {
      return retries.stream().filter(ControlChecker::succeeded).count();
    }
  }

  private ControlChecker() {}

  /** Describes each breach. */
  public static ListMultimap<Breach, String> check(
      List<Life> lives, List<Pause> pauses, int maxInFlight) {
    ListMultimap<Breach, String> found = ArrayListMultimap.create();
    for (Life life : lives) {
      for (Breach breach : Breach.values()) {
        if (shows(breach, life, pauses)) {
          found.put(breach, life.toString());
        }
      }
    }
    int most = mostAtOnce(lives);
    if (most > maxInFlight) {
      found.put(Breach.OVER_MAX_IN_FLIGHT, most + " handlers ran at once");
    }
    return found;
  }

  public static int mostAtOnce(List<Life> lives) {
    TreeMap<Long, Integer> changes = new TreeMap<>();
    for (Life life : lives) {
      for (Attempt attempt : life.attempts()) {
        changes.merge(attempt.start(), 1, Integer::sum);
        changes.merge(attempt.end(), -1, Integer::sum);
      }
    }
    int running = 0;
    int most = 0;
    for (int change : changes.values()) {
      running += change;
      most = Math.max(most, running);
    }
    return most;
  }

  private static boolean shows(Breach breach, Life life, List<Pause> pauses) {
    List<Attempt> runs =
        life.attempts().stream().sorted(Comparator.comparingLong(Attempt::start)).toList();
    long[] allowed = allowedFrom(life);
    IntStream asked = IntStream.range(0, Math.min(runs.size(), allowed.length));
    return switch (breach) {
      case WRONG_ENDING -> !endsRightly(life);
      case RUN_MISSING ->
          life.ending().state().is(DONE, DEAD) && runs.size() <= life.confirmedRetries();
      case RUN_UNASKED ->
          runs.size() > allowed.length || asked.anyMatch(i -> runs.get(i).start() < allowed[i]);
      case RETRIED_WHILE_ALIVE -> retriedWhileAlive(life, runs);
      case RAN_WHILE_PAUSED ->
          asked.anyMatch(
              i ->
                  runs.get(i).start() >= allowed[i]
                      && runs.get(i).start() < open(allowed[i], pauses));
      // A handler may start long after its task went out, so only the earliest chance counts.
      case RAN_AFTER_EXPIRY ->
          !runs.isEmpty() && open(allowed[0], pauses) - History.CLOCK_LAG_MICROS > life.expiry();
      case OVER_MAX_IN_FLIGHT -> false;
    };
  }

  /** The earliest time at which each run can have been handed out. */
  private static long[] allowedFrom(Life life) {
    LongStream retries =
        life.retries().stream()
            .filter(retry -> succeeded(retry) || retry.answer().is(UNKNOWN))
            .mapToLong(Call::start)
            .sorted();
    return LongStream.concat(LongStream.of(Math.max(life.add().start(), life.due())), retries)
        .toArray();
  }

  /** The first moment from this one on at which the queue may not have been paused. */
  private static long open(long time, List<Pause> pauses) {
    return pauses.stream()
        .filter(pause -> pause.from() < time && time < pause.to())
        .mapToLong(Pause::to)
        .findAny()
        .orElse(time);
  }

  private static boolean endsRightly(Life life) {
    Answer state = life.ending().state();
    if (state.is(NOT_FOUND)) {
      return !life.add().answer().is(CREATED) && life.attempts().isEmpty();
    }
    if (state.is(EXPIRED)) {
      return life.attempts().isEmpty() && life.ending().finishTime() >= life.expiry();
    }
    return state.is(life.givesUp() ? DEAD : DONE);
  }

  /** The nth retry can succeed only once the nth run has given up. */
  private static boolean retriedWhileAlive(Life life, List<Attempt> runs) {
    long[] confirmed =
        life.retries().stream()
            .filter(ControlChecker::succeeded)
            .mapToLong(Call::end)
            .sorted()
            .toArray();
    return IntStream.range(0, confirmed.length)
        .anyMatch(i -> !life.givesUp() || i >= runs.size() || confirmed[i] < runs.get(i).end());
  }

  private static boolean succeeded(Call retry) {
    return retry.answer().is(SCHEDULED, FIRING);
  }
}
