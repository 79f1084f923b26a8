package io.tickwell.harness.scale;

import static com.google.common.base.Preconditions.checkState;

import java.util.stream.IntStream;

/**
 * Numbered devices, of which every hundredth falls silent, and which of them fired. Thread-safe.
 */
final class Fleet {
  private static final int ONE_IN = 100;
  private static final String PREFIX = "device-";

  // Both hold the silent devices only.
  private final long[] deadlineMillis;
  private final long[] firedMillis;
  private int fired;
  private String broken = "";

  Fleet(int count) {
    deadlineMillis = new long[(count + ONE_IN - 1) / ONE_IN];
    firedMillis = new long[deadlineMillis.length];
  }

  static String id(int device) {
    return PREFIX + device;
  }

  static boolean fallsSilent(int device) {
    return device % ONE_IN == 0;
  }

  int silent() {
    return deadlineMillis.length;
  }

  void confirmed(int device, long dueMillis) {
    if (fallsSilent(device)) {
      synchronized (this) {
        deadlineMillis[device / ONE_IN] = Math.max(deadlineMillis[device / ONE_IN], dueMillis);
      }
    }
  }

  synchronized void fired(String id, long nowMillis) {
    int device = Integer.parseInt(id.substring(PREFIX.length()));
    if (!fallsSilent(device)) {
      broken = id + " fired although it never fell silent; a round must take less than --timeout";
    } else if (firedMillis[device / ONE_IN] != 0) {
      broken = id + " fired twice";
    } else {
      firedMillis[device / ONE_IN] = nowMillis;
      fired++;
    }
  }

  /** Throws as soon as the wrong device has fired. */
  synchronized boolean allSilentFired() {
    checkState(broken.isEmpty(), broken);
    return fired == silent();
  }

  /** Throws unless exactly the silent devices fired, once and not early. */
  synchronized long worstLatenessMillis() {
    checkState(allSilentFired(), "only %s of the %s silent devices fired", fired, silent());
    var lateness =
        IntStream.range(0, silent())
            .mapToLong(i -> firedMillis[i] - deadlineMillis[i])
            .summaryStatistics();
    checkState(lateness.getMin() >= 0, "a device fired %s ms early", -lateness.getMin());
    return lateness.getMax();
  }
}
