package io.tickwell.replica.rows;

/** A row's place in its queue's index: a lane in the top byte, and a time below it. */
public final class IndexSlot {
  /** The row exists, or may, and is not in the index. */
  public static final long NONE = 0;

  /** The row is known not to exist, so deleting it again before a flush leaves nothing on disk. */
  public static final long ABSENT = -1;

  private static final int TIME_BITS = 56;
  private static final long PENDING_LANE = 1L << TIME_BITS;
  private static final long DEAD_LANE = 2L << TIME_BITS;

  private IndexSlot() {}

  public static long pending(long fireTime) {
    return PENDING_LANE | fireTime;
  }

  public static long dead(long dueTime) {
    return DEAD_LANE | dueTime;
  }

  public static long time(long slot) {
    return slot & (PENDING_LANE - 1);
  }

  public static boolean isIndexed(long slot) {
    return slot > NONE;
  }
}
