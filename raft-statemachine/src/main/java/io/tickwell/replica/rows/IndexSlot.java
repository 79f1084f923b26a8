package io.tickwell.replica.rows;

/** A row's place in its queue's index: a lane in the top byte, and a time below it. */
public final class IndexSlot {
  /** The row exists, or may, and is not in the index. */
  public static final long NONE = 0;

  /** The row is known not to exist, so deleting it again before a flush leaves nothing on disk. */
  public static final long ABSENT = -1;

  static final int TIME_BITS = 56;

  /** Later than any time that is stored. */
  public static final long NEVER = (1L << TIME_BITS) - 1;

  private IndexSlot() {}

  public static long pending(long fireTime) {
    return IndexLane.PENDING.slot(fireTime);
  }

  public static int lane(long slot) {
    return (int) (slot >>> TIME_BITS);
  }

  public static long time(long slot) {
    return slot & NEVER;
  }

  public static boolean isIndexed(long slot) {
    return slot > NONE;
  }
}
