package io.tickwell.cli;

import java.util.Arrays;

/**
 * Touches the parts of the heap that a load will need first. The first touch of a page can take a
 * virtual machine a millisecond, and the collector does it within its pauses, so tasks would be
 * late. The JVM's own flag for this would add seconds to a start.
 */
final class Heap {
  private static final long MOST_BYTES = 1 << 30;
  private static final int LARGE_ARRAYS = 64;
  private static final int SMALL_BYTES = 64 * 1024;

  /** A field, so that the compiler cannot drop the allocations. */
  private static final byte[][] ARRAYS = new byte[LARGE_ARRAYS][];

  private Heap() {}

  static void touchInBackground() {
    Thread thread = new Thread(Heap::touch, "tickwell-heap");
    thread.setDaemon(true);
    thread.start();
  }

  /** Large arrays go where old objects will, and small ones through the young generation. */
  static void touch() {
    // A power of two, so that each large array fills whole regions.
    long quarter = Long.highestOneBit(Math.min(Runtime.getRuntime().totalMemory(), MOST_BYTES)) / 4;

    Arrays.setAll(ARRAYS, i -> new byte[(int) (quarter / LARGE_ARRAYS) - 64]);
    Arrays.fill(ARRAYS, new byte[0]);
    for (long bytes = 0; bytes < quarter; bytes += SMALL_BYTES) {
      ARRAYS[0] = new byte[SMALL_BYTES];
    }
  }
}
