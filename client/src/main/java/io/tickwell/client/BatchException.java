package io.tickwell.client;

import com.google.common.collect.ImmutableSortedMap;
import java.util.Map;
import java.util.SortedMap;

/**
 * Some items of an {@code addAll} or {@code cancelAll} failed; all the others took effect. The code
 * is the first failure's, and it counts as refused if every failure does.
 */
public final class BatchException extends TickwellException {
  private static final long serialVersionUID = 1;

  private final ImmutableSortedMap<Integer, TickwellException> failures;

  BatchException(int items, SortedMap<Integer, TickwellException> failures) {
    this(items, ImmutableSortedMap.copyOfSorted(failures), failures.values().iterator().next());
  }

  private BatchException(
      int items, ImmutableSortedMap<Integer, TickwellException> failures, TickwellException first) {
    super(
        first.code(),
        failures.values().stream().allMatch(TickwellException::refused),
        "%d of %d items failed; item %d: %s"
            .formatted(failures.size(), items, failures.firstKey(), first.getMessage()),
        first);
    this.failures = failures;
  }

  /** Each failure, by its item's position in the list. */
  public Map<Integer, TickwellException> failures() {
    return failures;
  }
}
