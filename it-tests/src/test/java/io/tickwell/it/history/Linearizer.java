package io.tickwell.it.history;

import static io.tickwell.it.history.Answer.Outcome.REFUSED;
import static io.tickwell.it.history.Answer.Outcome.UNKNOWN;

import java.util.BitSet;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Searches for an order of one task's events that keeps to real time and that the model allows. */
final class Linearizer {
  private record Position(BitSet placed, Model model) {}

  private final List<Event> events;
  private final Set<Position> tried = new HashSet<>();

  private Linearizer(List<Event> events) {
    this.events = events;
  }

  static boolean hasOrder(List<Event> history) {
    List<Event> events =
        history.stream()
            .filter(Linearizer::matters)
            .sorted(Comparator.comparingLong(Linearizer::deadline))
            .toList();
    return new Linearizer(events).completes(new Position(new BitSet(), Model.START));
  }

  private boolean completes(Position position) {
    int first = position.placed.nextClearBit(0);
    if (first == events.size() || deadline(events.get(first)) == Event.NEVER) {
      return true;
    }
    if (!tried.add(position)) {
      return false;
    }
    long horizon = deadline(events.get(first));
    for (int i = first; i < events.size(); i = position.placed.nextClearBit(i + 1)) {
      if (events.get(i).start() <= horizon) {
        BitSet placed = (BitSet) position.placed.clone();
        placed.set(i);
        for (Model next : position.model.after(events.get(i))) {
          if (completes(new Position(placed, next))) {
            return true;
          }
        }
      }
    }
    return false;
  }

  private static boolean matters(Event event) {
    return !(event instanceof Event.Call call && call.answer().is(REFUSED))
        && !(event instanceof Event.Get get && get.answer().is(UNKNOWN));
  }

  /** A call may still act after its caller has given up on it. */
  static long deadline(Event event) {
    return event instanceof Event.Call call && call.answer().is(UNKNOWN)
        ? Event.NEVER
        : event.end();
  }
}
