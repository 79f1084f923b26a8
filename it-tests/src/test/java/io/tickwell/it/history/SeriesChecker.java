package io.tickwell.it.history;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import io.tickwell.client.Missed;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Finds broken promises in the runs of an interval series whose workers stayed up. */
public final class SeriesChecker {
  /** The ways in which a series can be wrong. */
  public enum Breach {
    OCCURRENCE_EARLY,
    OCCURRENCE_DOUBLED,
    OCCURRENCE_LOST,
    OVERLAPPED,
    OFF_THE_GRID,
    WRONG_FIRING_ID,
    STALLED
  }

  /** A series and its runs. Times are as in {@link Event}. */
  public record Series(
      String id, long start, long interval, Missed missed, List<Attempt> attempts) {
    public boolean hasReached(long time) {
      return attempts.stream().anyMatch(attempt -> attempt.due() >= time);
    }
  }

  private SeriesChecker() {}

  /** Describes each breach. Every series should have gone on to {@code end}. */
  public static ListMultimap<Breach, String> check(List<Series> all, long end) {
    ListMultimap<Breach, String> found = ArrayListMultimap.create();
    for (Series series : all) {
      if (!series.hasReached(end)) {
        found.put(Breach.STALLED, series.id());
      }
      Set<String> firingIds = new HashSet<>();
      Attempt previous = new Attempt("", series.start() - series.interval(), 0, 0, true);
      for (Attempt attempt :
          series.attempts().stream().sorted(Comparator.comparingLong(Attempt::start)).toList()) {
        for (Breach breach : Breach.values()) {
          if (shows(breach, series, previous, attempt, firingIds)) {
            found.put(breach, series.id() + ": " + attempt + " after " + previous);
          }
        }
        firingIds.add(attempt.firingId());
        previous = attempt;
      }
    }
    return found;
  }

  private static boolean shows(
      Breach breach, Series series, Attempt previous, Attempt attempt, Set<String> firingIds) {
    long advance = attempt.due() - previous.due();
    return switch (breach) {
      case OCCURRENCE_EARLY -> attempt.start() < attempt.due();
      case OCCURRENCE_DOUBLED -> advance < 0 || (advance == 0 && previous.last());
      case OCCURRENCE_LOST ->
          (advance > 0 && !previous.last())
              || (advance > series.interval() && series.missed() == Missed.ALL);
      case OVERLAPPED -> attempt.start() < previous.end();
      case OFF_THE_GRID -> (attempt.due() - series.start()) % series.interval() != 0;
      case WRONG_FIRING_ID ->
          advance == 0
              ? !attempt.firingId().equals(previous.firingId())
              : advance > 0 && firingIds.contains(attempt.firingId());
      case STALLED -> false;
    };
  }
}
