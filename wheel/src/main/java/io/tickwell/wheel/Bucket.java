package io.tickwell.wheel;

/**
 * The entries of one slot, oldest first, in a chain of short arrays. So no step ever copies or
 * packs a whole burst. Only the newest segment may be empty, and it is kept for reuse.
 */
final class Bucket {
  final int level;
  final int slot;
  Segment oldest;
  private Segment newest;

  Bucket(TimingWheel<?> wheel, int level, int slot) {
    this.level = level;
    this.slot = slot;
    newest = new Segment(wheel, this, Container.FIRST_CAPACITY);
    oldest = newest;
  }

  boolean isEmpty() {
    return oldest.isEmpty();
  }

  void add(WheelEntry entry) {
    if (!newest.makeRoom()) {
      Segment added = new Segment(newest.wheel, this, Container.KEPT_CAPACITY);
      added.older = newest;
      newest.newer = added;
      newest = added;
    }
    newest.add(entry);
  }

  /** Lets go of a segment that has emptied, unless it is the newest. */
  void release(Segment segment) {
    Segment newer = segment.newer;
    if (newer == null) {
      return;
    }
    newer.older = segment.older;
    if (segment.older == null) {
      oldest = newer;
    } else {
      segment.older.newer = newer;
    }
  }
}
