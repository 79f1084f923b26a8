package io.tickwell.bench.measure;

/**
 * What became of a run's tasks.
 *
 * @param added tasks whose add the cluster confirmed
 * @param cancelled tasks whose cancel was answered {@code CANCELLED}
 * @param fired tasks whose handler ran
 * @param lost added tasks that should have run and did not
 * @param doubled handler runs beyond a task's first
 * @param early handler runs that started before the due time
 * @param firedAfterCancel cancelled tasks that ran all the same
 * @param lateness from the due time to the start of the handler, without warm-up tasks
 */
public record Firings(
    int added,
    int cancelled,
    int fired,
    int lost,
    int doubled,
    int early,
    int firedAfterCancel,
    Percentiles lateness) {
  public boolean promisesKept() {
    return lost == 0 && doubled == 0 && early == 0 && firedAfterCancel == 0;
  }
}
