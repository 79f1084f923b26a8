package io.tickwell.server.leader.delivery;

import static java.util.Objects.requireNonNull;

import io.tickwell.protocol.Times;
import io.tickwell.server.leader.state.Job;
import io.tickwell.server.leader.state.ShardState;
import io.tickwell.v1.SubscribeRequest;
import io.tickwell.v1.SubscribeResponse;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.BiConsumer;

/** Follows the Subscribe protocol on each stream, and keeps watch for silence. */
public final class Streams {
  private static final Duration HEARTBEAT = Duration.ofMillis(250);

  /** Well above what a worker needs to notice a lost leader, wait for another and report to it. */
  private static final Duration SESSION_TIMEOUT = Duration.ofSeconds(10);

  /** A gap this long between reviews is this node's pause, not the workers' silence. */
  private static final long PAUSE_MILLIS = 1000;

  private final Map<WorkerStream, Link> links = new LinkedHashMap<>();
  private final ShardState state;
  private final Sessions sessions;
  private final Dispatcher dispatcher;
  private final BiConsumer<String, Job> jobs;
  private long reviewedAge;
  private long listeningSinceAge;

  /** Each job is given with the name of its queue. */
  public Streams(
      ShardState state, Sessions sessions, Dispatcher dispatcher, BiConsumer<String, Job> jobs) {
    this.state = state;
    this.sessions = sessions;
    this.dispatcher = dispatcher;
    this.jobs = jobs;
    reviewedAge = state.time().age();
  }

  public void open(WorkerStream stream, SubscribeRequest.Open open) {
    Link link = new Link(stream, open, state.time().age());
    links.put(stream, link);
    link.send(
        SubscribeResponse.newBuilder()
            .setOpened(
                SubscribeResponse.Opened.newBuilder()
                    .setEpoch(state.journal().epoch())
                    .setHeartbeatInterval(Times.toProto(HEARTBEAT))
                    .setSessionTimeout(Times.toProto(SESSION_TIMEOUT))));
    stream.requestNext();
  }

  /** Takes a request whose fields have been checked. */
  public void receive(WorkerStream stream, SubscribeRequest request) {
    Link link = links.get(stream);
    if (link == null || link.closed) {
      return;
    }
    if (link.isCurrent()) {
      requireNonNull(link.session).heardAge = state.time().age();
    }
    if (request.getMessageCase() == SubscribeRequest.MessageCase.MESSAGE_NOT_SET) {
      stream.requestNext();
    } else if (request.hasOpen() || request.hasReport() == link.reported) {
      link.end(WorkerStream.Ending.INVALID, "a stream starts with one Open and one Report");
    } else {
      link.reported = true;
      jobs.accept(link.open.getQueue(), script(link, request).then(stream::requestNext));
    }
  }

  public void writable(WorkerStream stream) {
    Link link = links.get(stream);
    if (link != null && link.session != null) {
      dispatcher.offer(link.session);
    }
  }

  /** The session lives on: its worker may be running handlers, and may come back. */
  public void disconnected(WorkerStream stream) {
    Link link = links.remove(stream);
    if (link != null) {
      link.closed = true;
    }
  }

  /**
   * Sends heartbeats and drops silent sessions. Call it more often than heartbeats are promised.
   */
  public void review() {
    long age = state.time().age();
    if (age - reviewedAge > PAUSE_MILLIS) {
      listeningSinceAge = age;
    }
    reviewedAge = age;
    for (Link link : links.values()) {
      if (!link.reported && isSilentSince(link.openedAge)) {
        link.end(WorkerStream.Ending.REOPEN, "no Report came");
      }
      link.heartbeat();
    }
    links.values().removeIf(link -> link.closed);
    for (Session session : sessions.all()) {
      // Its firings can also end by calls that do not come through its stream.
      dispatcher.offer(session);
      if (!session.dropping && isSilentSince(session.heardAge)) {
        jobs.accept(
            session.queue.name(), sessions.drop(session, () -> isSilentSince(session.heardAge)));
      }
    }
  }

  private Script script(Link link, SubscribeRequest request) {
    return switch (request.getMessageCase()) {
      case REPORT -> sessions.report(link, request.getReport());
      case SETTLE -> sessions.settle(link, request.getSettle());
      case LEAVE -> sessions.leave(link, request.getLeave());
      default -> sessions.resize(link, request.getWindow());
    };
  }

  private boolean isSilentSince(long age) {
    return state.time().age() - Math.max(age, listeningSinceAge) > SESSION_TIMEOUT.toMillis();
  }
}
