package io.tickwell.it.history;

import static io.tickwell.it.history.Answer.Outcome.ALREADY_FIRING;
import static io.tickwell.it.history.Answer.Outcome.CANCELLED;
import static io.tickwell.it.history.Answer.Outcome.CREATED;
import static io.tickwell.it.history.Answer.Outcome.EXTENDED;
import static io.tickwell.it.history.Answer.Outcome.FIRING;
import static io.tickwell.it.history.Answer.Outcome.REPLACED;
import static io.tickwell.it.history.Answer.Outcome.SCHEDULED;
import static io.tickwell.it.history.Answer.Outcome.UNKNOWN;
import static io.tickwell.it.history.History.only;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
import io.tickwell.client.IfExists;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/**
 * Finds broken promises in a history. It assumes that no handler failed and no worker died, and
 * that each task's last event is a get, made once everything had had time to fire.
 */
public final class Checker {
  /** The ways in which a task's history can be wrong. */
  public enum Breach {
    LOST(Checker::lost),
    EARLY(Checker::early),
    DOUBLED(Checker::doubled),
    FIRED_AFTER_CANCELLED(Checker::firedAfterCancelled),
    NOT_LINEARIZABLE(events -> !Linearizer.hasOrder(events));

    private final Predicate<List<Event>> shows;

    Breach(Predicate<List<Event>> shows) {
      this.shows = shows;
    }
  }

  private Checker() {}

  /** The tasks that show each breach. */
  public static ListMultimap<Breach, String> check(History history) {
    ListMultimap<Breach, String> found = ArrayListMultimap.create();
    for (String task : history.tasks()) {
      List<Event> events = history.of(task);
      Stream.of(Breach.values())
          .filter(breach -> breach.shows.test(events))
          .forEach(breach -> found.put(breach, task));
    }
    return found;
  }

  private static boolean lost(List<Event> events) {
    boolean leftOver =
        Iterables.getLast(events) instanceof Event.Get last && last.answer().is(SCHEDULED, FIRING);
    return leftOver
        || only(Event.Add.class, events)
            .filter(add -> add.answer().is(CREATED, REPLACED))
            .anyMatch(add -> events.stream().noneMatch(other -> accountsFor(add, other)));
  }

  /** Whether the other event ran the added task, or may have removed it. */
  private static boolean accountsFor(Event.Add add, Event other) {
    if (other instanceof Event.Run run) {
      return run.generation() == add.answer().generation();
    }
    if (other instanceof Event.Cancel cancel) {
      return cancel.answer().is(UNKNOWN)
          || (cancel.answer().is(CANCELLED, ALREADY_FIRING)
              && cancel.answer().generation() == add.answer().generation());
    }
    if (other instanceof Event.Add later
        && (later.ifExists() == IfExists.REPLACE || later.ifExists() == IfExists.EXTEND)) {
      return later.answer().is(UNKNOWN)
          || (later.answer().is(REPLACED)
              && later.answer().generation() > add.answer().generation());
    }
    return false;
  }

  private static boolean early(List<Event> events) {
    return only(Event.Run.class, events)
        .anyMatch(
            run ->
                run.end() < run.due()
                    || only(Event.Add.class, events)
                        .filter(add -> setsDueTime(add, run) && run.end() < add.due())
                        .anyMatch(add -> !mayHaveBeenBroughtForward(add, run, events)));
  }

  private static boolean mayHaveBeenBroughtForward(
      Event.Add add, Event.Run run, List<Event> events) {
    return only(Event.Reschedule.class, events)
        .filter(move -> move.due() <= run.end())
        .filter(move -> move.start() <= run.end() && Linearizer.deadline(move) >= add.start())
        .anyMatch(
            move -> move.answer().is(UNKNOWN) || carries(move.answer().generation(), add, run));
  }

  /** An EXTEND can pass a payload, and a due time that was moved, on to a new generation. */
  private static boolean carries(long generation, Event.Add add, Event.Run run) {
    return generation == run.generation()
        || (generation > 0
            && generation >= add.answer().generation()
            && generation < run.generation());
  }

  private static boolean setsDueTime(Event.Add add, Event.Run run) {
    return add.payload() == run.payload()
        || (add.answer().is(EXTENDED, REPLACED) && add.answer().generation() == run.generation());
  }

  /**
   * A payload that runs in two generations shows an add that acted twice, unless it was extended.
   */
  private static boolean doubled(List<Event> events) {
    long renewals =
        only(Event.Add.class, events)
            .filter(add -> add.ifExists() == IfExists.EXTEND && add.answer().is(REPLACED, UNKNOWN))
            .count();
    return repeats(events, Event.Run::generation) > 0
        || repeats(events, Event.Run::payload) > renewals;
  }

  private static long repeats(List<Event> events, ToLongFunction<Event.Run> key) {
    return only(Event.Run.class, events).count()
        - only(Event.Run.class, events).mapToLong(key).distinct().count();
  }

  private static boolean firedAfterCancelled(List<Event> events) {
    return only(Event.Cancel.class, events)
        .map(Event.Cancel::answer)
        .filter(answer -> answer.is(CANCELLED))
        .anyMatch(
            answer ->
                only(Event.Run.class, events)
                    .anyMatch(run -> run.generation() == answer.generation()));
  }
}
