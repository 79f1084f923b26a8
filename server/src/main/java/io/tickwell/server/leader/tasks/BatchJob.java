package io.tickwell.server.leader.tasks;

import com.google.common.collect.Lists;
import com.google.common.hash.HashCode;
import io.tickwell.peer.v1.ShardReply;
import io.tickwell.protocol.TaskKey;
import io.tickwell.replica.rows.Table;
import io.tickwell.server.leader.life.Endings;
import io.tickwell.server.leader.state.Answers;
import io.tickwell.server.leader.state.Caller;
import io.tickwell.server.leader.state.Job;
import io.tickwell.server.leader.state.LiveTask;
import io.tickwell.server.leader.state.QueueState;
import io.tickwell.server.leader.state.ShardState;
import io.tickwell.server.leader.state.Tasks;
import io.tickwell.stored.v1.AnswerRecord;
import io.tickwell.stored.v1.TaskRecord;
import io.tickwell.stored.v1.Verdict;
import io.tickwell.v1.AddTaskResponse;
import io.tickwell.v1.Task;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Decides a batch a slice at a time. Each slice's answer is logged with its changes, so a retry
 * replays the slices that committed and carries on from there.
 */
final class BatchJob<R> implements Job {
  /** What all of a leader's batches share. The lane takes a job back once it has waited. */
  record Setting(ShardState state, Answers answers, Consumer<Job> lane) {}

  private final ShardState state;
  private final Answers answers;
  private final Consumer<Job> lane;
  private final Endings endings;
  private final Rule<R> rule;
  private final List<R> requests;
  private final String requestId;
  private final Detail detail;
  private final Caller caller;
  private final List<TaskKey> keys;
  private final List<Verdict> verdicts;
  private long subject;
  private boolean readAhead;

  /** The queue of the next request, if that has to wait. */
  private @Nullable QueueState awaited;

  /** Slices commit in order, so after one that is unknown there is no need to look. */
  private boolean replaying = true;

  BatchJob(
      Setting setting,
      Rule<R> rule,
      List<R> requests,
      String requestId,
      Detail detail,
      Caller caller) {
    state = setting.state;
    answers = setting.answers;
    lane = setting.lane;
    endings = new Endings(state);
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
    if (!readAhead && state.readAhead().isNeeded()) {
      readAhead = true;
      state.readAhead().read(rowKeys(), () -> lane.accept(this));
      return true;
    }
    int from = verdicts.size();
    HashCode name =
        requestId.isEmpty() ? null : Answers.name(rule.method(), requestId, subject, from);
    List<Verdict> known =
        name != null && replaying ? answers.find(name).getVerdictsList() : List.of();
    if (known.isEmpty()) {
      replaying = false;
      state.tasks().visit(keys, from, this::visit);
      if (name != null && verdicts.size() > from) {
        List<Verdict> slice = verdicts.subList(from, verdicts.size());
        answers.remember(
            name,
            AnswerRecord.newBuilder()
                .addAllVerdicts(
                    detail == Detail.WHOLE
                        ? Lists.transform(slice, BatchJob::withoutPayload)
                        : slice));
      }
    } else {
      verdicts.addAll(known);
    }
    if (awaited != null) {
      awaitTurn(awaited);
      return true;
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

  private List<byte[]> rowKeys() {
    List<byte[]> rows = new ArrayList<>(keys.size() + 1);
    rows.add(Table.ANSWERS.key(Answers.name(rule.method(), requestId, subject, 0)));
    for (int i = 0; i < keys.size(); i++) {
      rows.add(Table.TASKS.key(keys.get(i)));
      if (!rule.requestId(requests.get(i)).isEmpty()) {
        rows.add(Table.ANSWERS.key(ownName(requests.get(i), keys.get(i))));
      }
    }
    return rows;
  }

  private HashCode ownName(R request, TaskKey key) {
    return Answers.name(rule.method(), rule.requestId(request), key.point(), -1);
  }

  private void awaitTurn(QueueState queue) {
    awaited = null;
    // A repeat of this call may get ahead of it meanwhile.
    replaying = true;
    List<TaskKey> rest = keys.subList(verdicts.size(), keys.size());
    int adds = rule.adds() ? (int) rest.stream().filter(rest.get(0)::isInQueueOf).count() : 0;
    state.queues().await(queue, adds, () -> lane.accept(this));
  }

  private void visit(int index, LiveTask task) {
    if (awaited == null) {
      endings.expireIfLate(task);
      Verdict verdict = answer(task, requests.get(index));
      if (verdict == null) {
        awaited = task.queue();
      } else {
        verdicts.add(verdict);
      }
    }
  }

  /** Null if the request has to wait. */
  private @Nullable Verdict answer(LiveTask task, R request) {
    if (rule.requestId(request).isEmpty()) {
      return rule.mustWait(task, request)
          ? null
          : Rulings.describe(rule.decide(task, request), task, detail);
    }
    HashCode name = ownName(request, task.key());
    List<Verdict> known = answers.find(name).getVerdictsList();
    if (known.isEmpty()) {
      if (rule.mustWait(task, request)) {
        return null;
      }
      // With its record, since the retry may come as a single call.
      known =
          List.of(withoutPayload(Rulings.describe(rule.decide(task, request), task, Detail.WHOLE)));
      answers.remember(name, AnswerRecord.newBuilder().addAllVerdicts(known));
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
    state.journal().answer(verdicts.size(), () -> caller.reply(reply));
  }

  /**
   * Stored answers leave payloads out. A generation's payload is looked up, since only adding a
   * series again can change it.
   */
  private Verdict withPayload(int index) {
    Verdict verdict = verdicts.get(index);
    if (!verdict.hasRecord() || verdict.getRecord().hasData() || verdict.getRecord().hasText()) {
      return verdict;
    }
    TaskRecord.Builder record = verdict.getRecord().toBuilder();
    boolean wroteSeries =
        record.hasRecurrence() && verdict.getAdded() == AddTaskResponse.Outcome.REPLACED;
    TaskRecord current = state.tasks().read(keys.get(index));
    if (current != null
        && current.getGeneration() == verdict.getGeneration()
        && !wroteSeries
        && (current.getKeepUntil() == 0 || current.getState() == Task.State.EXPIRED)) {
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

  private static Verdict withoutPayload(Verdict verdict) {
    return verdict.hasRecord()
        ? verdict.toBuilder()
            .setRecord(verdict.getRecord().toBuilder().clearPayload().clearHeaders())
            .build()
        : verdict;
  }
}
