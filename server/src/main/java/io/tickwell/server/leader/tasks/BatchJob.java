package io.tickwell.server.leader.tasks;

import com.google.common.collect.Lists;
import com.google.common.hash.HashCode;
import io.tickwell.peer.v1.ShardReply;
import io.tickwell.protocol.TaskKey;
import io.tickwell.server.leader.state.Caller;
import io.tickwell.server.leader.state.Job;
import io.tickwell.server.leader.state.LiveTask;
import io.tickwell.server.leader.state.ShardState;
import io.tickwell.server.leader.state.Tasks;
import io.tickwell.stored.v1.TaskRecord;
import io.tickwell.stored.v1.Verdict;
import io.tickwell.v1.Task;
import java.util.ArrayList;
import java.util.List;

/**
 * Decides a batch a slice at a time. Each slice's answer is logged with its changes, so a retry
 * replays the slices that committed and carries on from there.
 */
final class BatchJob<R> implements Job {
  private final ShardState state;
  private final Answers answers;
  private final Rule<R> rule;
  private final List<R> requests;
  private final String requestId;
  private final Detail detail;
  private final Caller caller;
  private final List<TaskKey> keys;
  private final List<Verdict> verdicts;
  private long subject;

  /** Slices commit in order, so after one that is unknown there is no need to look. */
  private boolean replaying = true;

  BatchJob(
      ShardState state,
      Answers answers,
      Rule<R> rule,
      List<R> requests,
      String requestId,
      Detail detail,
      Caller caller) {
    this.state = state;
    this.answers = answers;
    this.rule = rule;
    this.requests = requests;
    this.requestId = requestId;
    this.detail = detail;
    this.caller = caller;
    keys = new ArrayList<>(requests.size());
    verdicts = new ArrayList<>(requests.size());
  }

  @Override
  public boolean step() {
    if (caller.hasLeft()) {
      return true;
    }
    if (!findKeys()) {
      return false;
    }
    int from = verdicts.size();
    HashCode name =
        requestId.isEmpty() ? null : Answers.name(rule.method(), requestId, subject, from);
    List<Verdict> known = name != null && replaying ? answers.find(name) : List.of();
    if (known.isEmpty()) {
      replaying = false;
      state
          .tasks()
          .visit(keys, from, (index, task) -> verdicts.add(answer(task, requests.get(index))));
      if (name != null) {
        List<Verdict> slice = verdicts.subList(from, verdicts.size());
        answers.remember(
            name,
            detail == Detail.WHOLE ? Lists.transform(slice, BatchJob::withoutPayload) : slice);
      }
    } else {
      verdicts.addAll(known);
    }
    if (verdicts.size() < requests.size()) {
      return false;
    }
    reply();
    return true;
  }

  private boolean findKeys() {
    int end = Math.min(requests.size(), keys.size() + 16 * Tasks.SLICE);
    for (R request : requests.subList(keys.size(), end)) {
      TaskKey key = rule.key(request);
      keys.add(key);
      subject = subject * 31 + key.point();
    }
    return end == requests.size();
  }

  private Verdict answer(LiveTask task, R request) {
    String ownId = rule.requestId(request);
    if (ownId.isEmpty()) {
      return describe(rule.decide(task, request), task, detail);
    }
    HashCode name = Answers.name(rule.method(), ownId, task.key().point(), -1);
    List<Verdict> known = answers.find(name);
    if (known.isEmpty()) {
      // With its record, since the retry may come as a single call.
      known = List.of(withoutPayload(describe(rule.decide(task, request), task, Detail.WHOLE)));
      answers.remember(name, known);
    }
    return detail == Detail.WHOLE ? known.get(0) : known.get(0).toBuilder().clearRecord().build();
  }

  private void reply() {
    if (detail == Detail.WHOLE) {
      for (int i = 0; i < verdicts.size(); i++) {
        verdicts.set(i, withPayload(i));
        state.journal().reserve(verdicts.get(i).getSerializedSize());
      }
    }
    ShardReply reply = ShardReply.newBuilder().addAllVerdicts(verdicts).build();
    state.journal().answer(() -> caller.reply(reply));
  }

  /**
   * Stored answers leave payloads out. A generation's payload never changes, so it is looked up.
   */
  private Verdict withPayload(int index) {
    Verdict verdict = verdicts.get(index);
    if (!verdict.hasRecord() || verdict.getRecord().hasData() || verdict.getRecord().hasText()) {
      return verdict;
    }
    TaskRecord.Builder record = verdict.getRecord().toBuilder();
    TaskRecord current = state.tasks().read(keys.get(index));
    if (current != null
        && current.getGeneration() == verdict.getGeneration()
        && current.getKeepUntil() == 0) {
      if (current.hasData()) {
        record.setData(current.getData());
      } else if (current.hasText()) {
        record.setText(current.getText());
      }
      if (current.hasHeaders()) {
        record.setHeaders(current.getHeaders());
      }
    } else {
      rule.restorePayload(verdict, requests.get(index), record);
    }
    return verdict.toBuilder().setRecord(record).build();
  }

  private static Verdict describe(Verdict.Builder verdict, LiveTask task, Detail detail) {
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
        shown.setAttempts(record.getAttempts() + 1).clearFinishTime();
      }
      verdict.setRecord(
          detail == Detail.WHOLE ? shown : shown.clearPayload().clearHeaders().clearLastError());
    }
    return verdict.build();
  }

  private static Verdict withoutPayload(Verdict verdict) {
    return verdict.hasRecord()
        ? verdict.toBuilder()
            .setRecord(verdict.getRecord().toBuilder().clearPayload().clearHeaders())
            .build()
        : verdict;
  }
}
