package io.tickwell.bench.load;

/** Gives each task of a steady load its turn, and hands out those whose turn has come. */
final class Timetable {
  private final long startMillis;
  private final int count;
  private final int perSecond;
  private int next;

  Timetable(long startMillis, int count, int perSecond) {
    this.startMillis = startMillis;
    this.count = count;
    this.perSecond = perSecond;
  }

  long turnMillis(int number) {
    return startMillis + number * 1_000L / perSecond;
  }

  /** Zero if a task is waiting, or none is left. */
  long millisToNextTurn(long nowMillis) {
    return next == count ? 0 : Math.max(0, turnMillis(next) - nowMillis);
  }

  Batch take(long nowMillis, int most) {
    int from = next;
    while (next < count && next - from < most && turnMillis(next) <= nowMillis) {
      next++;
    }
    return new Batch(from, next);
  }
}
