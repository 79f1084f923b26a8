package io.tickwell.it.faults;

import java.io.IOException;

/** The kinds of fault. */
enum Fault {
  KILL(Strike::kill),
  KILL_ALL(Strike::killAll),
  FREEZE(Strike::freeze),
  TERMINATE(Strike::terminate),
  ISOLATE(Strike::isolate),
  CUT_FROM_PEERS(Strike::cutFromPeers),
  CUT_ONE_LINK(Strike::cutOneLink),
  CUT_ONE_WAY(Strike::cutOneWay),
  PACKET_LOSS(Strike::losePackets),
  PACKET_DELAY(Strike::delayPackets),
  CLOCK_STEP(Strike::stepClock),
  POWER_CUT(Strike::cutPower),
  POWER_CUT_ALL(Strike::cutAllPower),
  TORN_LOG(Strike::tearLog),
  CORRUPT_LOG(Strike::corruptLog),
  EMPTY_DISK(Strike::emptyDisk),
  INTERRUPTED_SNAPSHOT(Strike::interruptSnapshot);

  /** Ends a fault. It does not wait for the cluster to recover. */
  interface Cure {
    void apply() throws IOException;
  }

  private interface Cause {
    Cure apply(Strike strike) throws IOException;
  }

  private final Cause cause;

  Fault(Cause cause) {
    this.cause = cause;
  }

  Cure inflict(Strike strike) throws IOException {
    boolean all = this == KILL_ALL || this == POWER_CUT_ALL;
    Lab.note(all ? name() : name() + " " + strike.victim());
    return cause.apply(strike);
  }

  /** Whether it leaves the other nodes alone, so that one of them can have a fault too. */
  boolean touchesOneNode() {
    return this != KILL_ALL && this != POWER_CUT_ALL && this != INTERRUPTED_SNAPSHOT;
  }
}
