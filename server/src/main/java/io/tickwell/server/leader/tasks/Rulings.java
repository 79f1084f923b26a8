package io.tickwell.server.leader.tasks;

import io.tickwell.server.leader.state.LiveTask;
import io.tickwell.stored.v1.TaskRecord;
import io.tickwell.stored.v1.Verdict;
import io.tickwell.v1.Error;
import io.tickwell.v1.Task;

/** Parts of verdicts that several rules need. */
final class Rulings {
  private Rulings() {}

  static Verdict.Builder refused(Error.Code code, String reason) {
    return Verdict.newBuilder().setRefused(code).setReason(reason);
  }

  static Verdict.Builder notFound() {
    return Verdict.newBuilder().setRefused(Error.Code.NOT_FOUND);
  }

  static Verdict.Builder otherGeneration(LiveTask task) {
    return refused(
        Error.Code.FAILED_PRECONDITION,
        "if_generation does not match: the task has generation " + task.generation());
  }

  /** Adds the task's details. */
  static Verdict describe(Verdict.Builder verdict, LiveTask task, Detail detail) {
    TaskRecord record = task.record();
    if (record == null) {
      return verdict.build();
    }
    verdict
        .setState(task.shownState())
        .setGeneration(task.generation())
        .setDueTime(record.getDueTime());
    if (detail != Detail.NONE) {
      TaskRecord.Builder shown = record.toBuilder();
      if (task.shownState() == Task.State.FIRING) {
        shown.setAttempts(record.getAttempts() + 1).clearFinishTime().clearRetryTime();
      }
      verdict.setRecord(
          detail == Detail.WHOLE ? shown : shown.clearPayload().clearHeaders().clearLastError());
    }
    return verdict.build();
  }
}
