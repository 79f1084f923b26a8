package io.tickwell.server.leader;

import static java.util.Objects.requireNonNull;

import io.tickwell.peer.v1.ShardReply;
import io.tickwell.peer.v1.ShardRequest;
import io.tickwell.replica.rows.EpochEndedException;
import io.tickwell.replica.rows.RowReader;
import io.tickwell.server.leader.control.CountJob;
import io.tickwell.server.leader.control.Obedience;
import io.tickwell.server.leader.control.Sequencer;
import io.tickwell.server.leader.control.Sharing;
import io.tickwell.server.leader.delivery.Attempts;
import io.tickwell.server.leader.delivery.Dispatcher;
import io.tickwell.server.leader.delivery.Pulls;
import io.tickwell.server.leader.delivery.Sessions;
import io.tickwell.server.leader.delivery.Streams;
import io.tickwell.server.leader.delivery.TokenCalls;
import io.tickwell.server.leader.delivery.Webhooks;
import io.tickwell.server.leader.life.Chores;
import io.tickwell.server.leader.state.Answers;
import io.tickwell.server.leader.state.Caller;
import io.tickwell.server.leader.state.Job;
import io.tickwell.server.leader.state.LeaderSettings;
import io.tickwell.server.leader.state.QueueState;
import io.tickwell.server.leader.state.Queues;
import io.tickwell.server.leader.state.ShardState;
import io.tickwell.server.leader.state.ShardTime;
import io.tickwell.server.leader.tasks.TaskCalls;
import io.tickwell.stored.v1.LogEntry;
import io.tickwell.stored.v1.Progress;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * One epoch of one shard's leadership. A single thread gives it the time and its messages, calls
 * {@link #step} and logs the entries that it makes. Once it throws {@link EpochEndedException}, it
 * must be thrown away whole, unanswered calls and all.
 *
 * <p>A step is short, and looks at the wheel first, so no amount of other work holds up a due task.
 */
public final class ShardLeader {
  private static final long REVIEW_MILLIS = 200;
  private static final int WHEEL_BUDGET = 512;
  private static final int DISPATCHES_PER_STEP = 32;

  // Lines among the calls, so that jobs of these kinds neither hold up adds nor wait for them.
  private static final String CONTROL = "control";
  private static final String COUNTS = "counts";
  private static final String LISTS = "lists";
  private static final String DEAD = "dead";

  private final ShardState state;
  private final TaskCalls taskCalls;
  private final TokenCalls tokenCalls;
  private final Pulls pulls;
  private final Dispatcher dispatcher;
  private final Sessions sessions;
  private final Streams streams;
  private final Webhooks webhooks;
  private final Chores chores;
  private final Obedience obedience;
  private final Sequencer sequencer;
  private final Sharing sharing;

  // Workers have lanes of their own, so that a flood of adds cannot starve their acks. Whoever
  // feeds the leader bounds them.
  private final Lane callJobs = new Lane();
  private final Lane pullJobs = new Lane();

  /** A line for each queue, so that one queue's acks do not wait behind another's. */
  private final Lane sessionJobs = new Lane();

  private final Lane choreJobs = new Lane();
  private final List<Lane> lanes =
      new ArrayList<>(List.of(sessionJobs, pullJobs, callJobs, choreJobs));

  /** Queues whose work may have stopped at a full journal. */
  private final Set<QueueState> stalled = new LinkedHashSet<>();

  private long reviewAge;

  /**
   * @param takeover the replica's progress just after this leader's takeover entry
   */
  public ShardLeader(
      RowReader rows,
      Progress takeover,
      LeaderSettings settings,
      Surroundings around,
      RandomGenerator random,
      long wallMicros,
      long monotonicNanos) {
    state =
        ShardState.load(
            rows,
            takeover,
            new ShardTime(takeover.getAge(), wallMicros, monotonicNanos),
            settings,
            around.arc(),
            around.readAhead());
    Answers answers = new Answers(state);
    Attempts attempts = new Attempts(state, random);
    taskCalls = new TaskCalls(state, answers, callJobs::add);
    tokenCalls = new TokenCalls(state, attempts);
    pulls = new Pulls(state, attempts, random);
    dispatcher = new Dispatcher(state);
    sessions = new Sessions(state, attempts, dispatcher);
    streams = new Streams(state, sessions, dispatcher, sessionJobs::add);
    webhooks = new Webhooks(state, around.webhooks(), random);
    chores = new Chores(state);
    obedience = new Obedience(state, job -> callJobs.add(CONTROL, job));
    sequencer = new Sequencer(state, answers, obedience, around.shards());
    sharing = new Sharing(state, around.shards(), random);
  }

  public void setTime(long wallMicros, long monotonicNanos) {
    state.time().set(wallMicros, monotonicNanos);
  }

  public Streams streams() {
    return streams;
  }

  /** Takes a request whose fields have been checked, and whose tasks belong to this shard. */
  public void execute(ShardRequest request, Caller caller) {
    boolean show = request.getShowTasks();
    switch (request.getCallCase()) {
      case ADD -> callJobs.add(taskCalls.add(request.getAdd(), show, caller));
      case CANCEL -> callJobs.add(taskCalls.cancel(request.getCancel(), show, caller));
      case GET -> callJobs.add(taskCalls.get(request.getGet(), show, caller));
      case RESCHEDULE -> callJobs.add(taskCalls.reschedule(request.getReschedule(), caller));
      case RETRY -> callJobs.add(taskCalls.retry(request.getRetry(), caller));
      case LIST -> callJobs.add(LISTS, taskCalls.list(request.getList(), caller));
      case CLEAR_DEAD -> callJobs.add(DEAD, taskCalls.clearDead(request.getClearDead(), caller));
      case COUNT_QUEUE ->
          callJobs.add(COUNTS, CountJob.one(state, request.getCountQueue(), caller));
      case LIST_QUEUES ->
          callJobs.add(LISTS, CountJob.page(state, request.getListQueues(), caller));
      case PROPOSE -> callJobs.add(CONTROL, sequencer.propose(request.getPropose(), caller));
      case OBEY -> callJobs.add(CONTROL, obedience.obey(request.getObey(), caller));
      case CONCLUDE -> callJobs.add(CONTROL, sequencer.conclude(request.getConclude(), caller));
      case RECALL -> callJobs.add(CONTROL, sharing.recall(request.getRecall(), caller));
      case GRANT -> callJobs.add(CONTROL, sharing.grant(request.getGrant(), caller));
      case ACK -> pullJobs.add(tokenCalls.ack(request.getAck(), caller));
      case FAIL -> pullJobs.add(tokenCalls.fail(request.getFail(), caller));
      case EXTEND -> pullJobs.add(tokenCalls.extend(request.getExtend(), caller));
      case PULL -> pull(request.getPull(), caller);
      case WATCH -> pulls.watch(request.getWatch(), caller);
      case CALL_NOT_SET -> caller.reply(ShardReply.getDefaultInstance());
    }
  }

  /** Does a bounded amount of work. */
  public void step() {
    Queues queues = state.queues();
    state.schedule().advance(WHEEL_BUDGET);
    for (int i = Math.min(queues.dispatchable(), DISPATCHES_PER_STEP); i > 0; i--) {
      QueueState queue = requireNonNull(queues.nextToDispatch());
      if (queue.settings().hasWebhook()) {
        webhooks.dispatch(queue);
      } else {
        dispatcher.dispatch(queue);
        pulls.dispatch(queue);
      }
      noteIfStalled(queue);
    }
    QueueState queue = queues.nextToTend();
    if (queue != null) {
      tend(queue);
    }
    pulls.expire();
    for (Lane lane : lanes) {
      if (!lane.isEmpty() && state.journal().hasRoom()) {
        lane.step();
      }
    }
    if (state.time().age() >= reviewAge) {
      review();
    }
  }

  /** How long there is nothing to do, unless a message or a commit comes. It may be negative. */
  public long idleMicros() {
    boolean room = state.journal().hasRoom();
    if (state.queues().anyAwake()
        || (room
            && !(callJobs.isEmpty()
                && pullJobs.isEmpty()
                && sessionJobs.isEmpty()
                && choreJobs.isEmpty()))) {
      return 0;
    }
    ShardTime time = state.time();
    long nextAge = Math.min(reviewAge, room ? state.holds().nextExpiry() : Long.MAX_VALUE);
    long nextAgeMicros = Math.min(nextAge * 1000, state.journal().sendAt());
    long nextMillis = Math.min(state.schedule().nextWork(), time.millis() + REVIEW_MILLIS);
    return Math.min(nextAgeMicros - time.ageMicros(), nextMillis * 1000 - time.micros());
  }

  /** The next entry for the log, if it is time for one. */
  public @Nullable LogEntry takeEntry() {
    LogEntry entry = state.journal().take();
    if (entry != null) {
      stalled.forEach(state.queues()::wake);
      stalled.clear();
      // One large task fills an entry, so each lane must get to go first.
      Collections.rotate(lanes, 1);
    }
    return entry;
  }

  /**
   * Takes the fate of the oldest entry in flight.
   *
   * @param committed whether it is known to be committed, and applied to the rows
   * @throws EpochEndedException if not, since all that was decided after it may be wrong
   */
  public void appended(boolean committed) {
    if (!committed) {
      throw new EpochEndedException();
    }
    state.journal().committed();
  }

  private void pull(ShardRequest.Pull request, Caller caller) {
    Consumer<Job> line = job -> pullJobs.add(request.getQueue(), job);
    line.accept(pulls.pull(request, caller, line));
  }

  private void tend(QueueState queue) {
    if (state.pager().readAhead(queue)) {
      state.queues().tendAgain(queue);
    }
    sessions.endDoubt(queue);
    state.permits().tend(queue);
    sharing.tend(queue);
    if (chores.areDue(queue) && !choreJobs.has(queue.name())) {
      choreJobs.add(queue.name(), () -> chores.step(queue));
    }
    noteIfStalled(queue);
  }

  private void noteIfStalled(QueueState queue) {
    if (!state.journal().hasRoom()) {
      stalled.add(queue);
    }
  }

  private void review() {
    reviewAge = state.time().age() + REVIEW_MILLIS;
    streams.review();
    pulls.review();
    sequencer.review();
    state.queues().review(chores::areDue);
    state.pager().evict();
  }
}
