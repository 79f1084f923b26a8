package io.tickwell.bench.measure;

import io.tickwell.client.CancelResult;
import java.util.BitSet;
import org.HdrHistogram.Histogram;

/**
 * Compares what a cluster promised with what it did. Tasks are numbered from zero. Events may come
 * from any thread and in any order: a task can fire before its add is confirmed.
 */
public final class Tally {
  private final BitSet added = new BitSet();
  private final BitSet cancelled = new BitSet();
  private final BitSet mayNotRun = new BitSet();
  private final BitSet fired = new BitSet();
  private final Histogram lateness = new Histogram(Percentiles.SIGNIFICANT_DIGITS);
  private int firstMeasured;
  private int doubled;
  private int early;
  private long acks;
  private long lastAckMicros;

  /** Tasks below {@code firstMeasured} are warm-up: the promises cover them, the lateness not. */
  public Tally(int firstMeasured) {
    this.firstMeasured = firstMeasured;
  }

  /** Ends a warm-up whose size was not known at the start. */
  public synchronized void measureFrom(int task) {
    firstMeasured = task;
    lateness.reset();
  }

  /** The cluster confirmed the adds of the tasks in [from, to). */
  public synchronized void added(int from, int to) {
    added.set(from, to);
  }

  public synchronized void cancelAnswered(int task, CancelResult.Outcome outcome) {
    switch (outcome) {
      case CANCELLED -> {
        cancelled.set(task);
        mayNotRun.set(task);
      }
      case ALREADY_FIRING -> mayNotRun.set(task);
      // Neither excuses a task: unless its handler runs, it was lost.
      case ALREADY_FINISHED, NOT_FOUND -> {}
    }
  }

  public synchronized void fired(int task, long dueMicros, long startMicros) {
    if (startMicros < dueMicros) {
      early++;
    }
    if (fired.get(task)) {
      doubled++;
      return;
    }
    fired.set(task);
    if (task >= firstMeasured) {
      lateness.recordValue(Math.max(0, startMicros - dueMicros));
    }
  }

  public synchronized void acksConfirmed(int count, long nowMicros) {
    acks += count;
    lastAckMicros = Math.max(lastAckMicros, nowMicros);
  }

  public synchronized long lastAckMicros() {
    return lastAckMicros;
  }

  /** A copy of the lateness so far, in microseconds. */
  public synchronized Histogram lateness() {
    return lateness.copy();
  }

  /** How many measured tasks were this late or more. */
  public synchronized long laterThan(long micros) {
    long most = lateness.getMaxValue();
    return most < micros ? 0 : lateness.getCountBetweenValues(micros, most);
  }

  /** Whether every task that should run has run, and the cluster has confirmed the acks. */
  public synchronized boolean isSettled() {
    return missing() == 0 && acks >= fired.cardinality();
  }

  /** The counts so far. A task that is still to come counts as lost. */
  public synchronized Firings firings() {
    BitSet firedAfterCancel = (BitSet) fired.clone();
    firedAfterCancel.and(cancelled);
    return new Firings(
        added.cardinality(),
        cancelled.cardinality(),
        fired.cardinality(),
        missing(),
        doubled,
        early,
        firedAfterCancel.cardinality(),
        Percentiles.of(lateness));
  }

  private int missing() {
    BitSet missing = (BitSet) added.clone();
    missing.andNot(mayNotRun);
    missing.andNot(fired);
    return missing.cardinality();
  }
}
