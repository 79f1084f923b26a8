package io.tickwell.server.leader.delivery;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import io.tickwell.protocol.TaskKey;
import io.tickwell.replica.rows.Formats;
import io.tickwell.replica.rows.Table;
import io.tickwell.server.leader.state.Doubt;
import io.tickwell.server.leader.state.LiveTask;
import io.tickwell.server.leader.state.QueueState;
import io.tickwell.server.leader.state.Queues;
import io.tickwell.server.leader.state.ShardState;
import io.tickwell.server.leader.state.Tasks;
import io.tickwell.server.leader.state.Urgency;
import io.tickwell.stored.v1.SessionRecord;
import io.tickwell.v1.SubscribeRequest;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The life of worker sessions: joining, reporting, settling, leaving and being dropped. Each is a
 * job, and one queue's jobs must run one after another in the order that they are made.
 */
public final class Sessions {
  private static final int MOST = 10_000;

  private final Map<Long, Session> byId = new LinkedHashMap<>();
  private final ShardState state;
  private final Attempts attempts;
  private final Dispatcher dispatcher;

  public Sessions(ShardState state, Attempts attempts, Dispatcher dispatcher) {
    this.state = state;
    this.attempts = attempts;
    this.dispatcher = dispatcher;
    for (byte[] row : state.rows().table(Table.SESSIONS).values()) {
      SessionRecord record = Formats.parse(SessionRecord.parser(), row);
      Session session =
          new Session(record.getId(), state.queues().named(record.getQueue()), state.time().age());
      session.logged = true;
      byId.put(session.id, session);
      state.inherit(session.queue, session.id);
    }
  }

  Collection<Session> all() {
    return byId.values();
  }

  /** Adopts what the worker has, and takes back what it was sent but does not have. */
  Script report(Link link, SubscribeRequest.Report report) {
    long id = link.open.getSession();
    Set<TaskKey> kept = new HashSet<>();
    return script()
        .onlyIf(() -> attach(link, report))
        .eachToken(
            report.getTokensList(),
            (index, task, token) -> {
              if (token.holder() == id
                  && task.queue().name().equals(link.open.getQueue())
                  && task.isOutAs(token)) {
                state.holds().adopt(task, token);
                kept.add(task.key());
              }
            })
        .eachTask(
            () -> state.holds().of(id),
            task -> {
              if (!kept.contains(task.key())) {
                state.holds().release(task);
              }
            })
        .then(
            () -> {
              Session session = requireNonNull(link.session);
              state.schedule().stopAwaiting(session.queue, id);
              link.taking = true;
              dispatcher.offer(session);
            });
  }

  Script settle(Link link, SubscribeRequest.Settle settle) {
    List<SubscribeRequest.Failure> failures = settle.getFailuresList();
    return script()
        .onlyIf(link::isCurrent)
        .eachToken(settle.getAcksList(), (index, task, token) -> attempts.ack(task, token))
        .eachToken(
            Lists.transform(failures, SubscribeRequest.Failure::getToken),
            (index, task, token) -> attempts.fail(task, token, failures.get(index)))
        .eachToken(settle.getReleasesList(), (index, task, token) -> attempts.release(task, token))
        .then(
            () -> {
              link.confirmAfterCommit(settle.getNumber(), state.journal());
              dispatcher.offer(requireNonNull(link.session));
            });
  }

  Script resize(Link link, int window) {
    return script()
        .onlyIf(link::isCurrent)
        .then(
            () -> {
              Session session = requireNonNull(link.session);
              session.window = window;
              dispatcher.offer(session);
            });
  }

  Script leave(Link link, SubscribeRequest.Leave leave) {
    return script()
        .onlyIf(link::isCurrent)
        .then(() -> detach(requireNonNull(link.session)))
        .eachToken(
            leave.getUnfinishedList(),
            (index, task, token) -> {
              if (task.hold() != null && task.isOutAs(token)) {
                attempts.lose(task, "the worker closed before its handler returned");
              }
            })
        .eachTask(() -> state.holds().of(link.open.getSession()), state.holds()::release)
        .then(
            () -> {
              remove(requireNonNull(link.session));
              state
                  .journal()
                  .afterCommit(Urgency.CALL, () -> link.end(WorkerStream.Ending.LEFT, ""));
            });
  }

  /**
   * Marks all that the session had or may have had. Its row goes last, in case only part commits.
   */
  Script drop(Session session, BooleanSupplier stillSilent) {
    Doubt doubt = session.queue.doubt();
    session.dropping = true;
    return script()
        .then(() -> session.dropping = false)
        .onlyIf(() -> byId.get(session.id) == session && stillSilent.getAsBoolean())
        .then(
            () -> {
              supersede(session, "the session was dropped for its silence");
              if (doubt.awaits(session.id)) {
                state.tasks().markDoubted(session.queue);
              }
            })
        .eachTask(() -> doubt.awaits(session.id) ? doubt.pinned() : Set.of(), attempts::mark)
        .eachTask(
            () -> state.holds().of(session.id),
            task -> attempts.lose(task, "the worker stopped responding"))
        .then(
            () -> {
              remove(session);
              state
                  .journal()
                  .afterCommit(
                      Urgency.FIRING,
                      () -> state.schedule().stopAwaiting(session.queue, session.id));
            });
  }

  /** Frees some tasks whose holds say only that they were in doubt, once that is settled. */
  public void endDoubt(QueueState queue) {
    Doubt doubt = queue.doubt();
    if (!doubt.isOpen() && !doubt.pinned().isEmpty() && state.journal().hasRoom()) {
      List<TaskKey> keys = doubt.pinned().stream().limit(Tasks.SLICE).map(LiveTask::key).toList();
      state.tasks().visit(keys, 0, (index, task) -> state.holds().release(task));
    }
  }

  private boolean attach(Link link, SubscribeRequest.Report report) {
    Session session = byId.get(link.open.getSession());
    if (session == null) {
      session = join(link);
    } else if (!session.queue.name().equals(link.open.getQueue())) {
      link.end(WorkerStream.Ending.INVALID, "open.session is in use for another queue");
      return false;
    } else if (report.getAttachment() <= session.attachment) {
      link.end(WorkerStream.Ending.REOPEN, "the session has a newer stream");
      return false;
    }
    if (session == null) {
      return false;
    }
    supersede(session, "the session has a newer stream");
    session.link = link;
    session.attachment = report.getAttachment();
    session.window = report.getWindow();
    session.heardAge = state.time().age();
    link.session = session;
    return true;
  }

  private @Nullable Session join(Link link) {
    QueueState queue = state.queues().named(link.open.getQueue());
    if (byId.size() >= MOST) {
      link.end(
          WorkerStream.Ending.OVER_LIMIT,
          "the cluster has %d workers, which is the limit".formatted(MOST));
      return null;
    }
    if (!state.queues().create(queue)) {
      link.end(WorkerStream.Ending.OVER_LIMIT, Queues.LIMIT_REACHED);
      return null;
    }
    Session session = new Session(link.open.getSession(), queue, state.time().age());
    byId.put(session.id, session);
    state.queues().joined(queue, session.id);
    state
        .journal()
        .rows()
        .put(
            session.rowKey(),
            SessionRecord.newBuilder().setId(session.id).setQueue(queue.name()).build());
    state
        .journal()
        .afterCommit(
            Urgency.FIRING,
            () -> {
              session.logged = true;
              dispatcher.offer(session);
            });
    return session;
  }

  private void supersede(Session session, String reason) {
    if (session.link != null) {
      session.link.end(WorkerStream.Ending.REOPEN, reason);
    }
    detach(session);
  }

  private void detach(Session session) {
    session.link = null;
    dispatcher.withdraw(session);
  }

  private void remove(Session session) {
    byId.remove(session.id);
    state.queues().left(session.queue, session.id);
    state.journal().rows().delete(session.rowKey());
  }

  private Script script() {
    return new Script(state);
  }
}
