package io.tickwell.server.leader.delivery;

import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.SetMultimap;
import com.google.common.math.IntMath;
import com.google.common.primitives.Ints;
import io.tickwell.server.leader.life.Endings;
import io.tickwell.server.leader.state.Hold;
import io.tickwell.server.leader.state.LiveTask;
import io.tickwell.server.leader.state.QueueState;
import io.tickwell.server.leader.state.ShardState;
import io.tickwell.server.leader.state.Urgency;
import io.tickwell.v1.Firing;
import io.tickwell.v1.SubscribeResponse;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Hands a queue's ready tasks to its sessions, in turn. */
public final class Dispatcher {
  private static final int MOST_FIRINGS = 256;
  private static final int MOST_BYTES = 256 * 1024;

  private record Claim(LiveTask task, Hold hold, Firing firing) {}

  /** The sessions that may have room, in the order of their turns. */
  private final SetMultimap<QueueState, Session> turns = LinkedHashMultimap.create();

  private final ShardState state;
  private final Endings endings;

  public Dispatcher(ShardState state) {
    this.state = state;
    endings = new Endings(state);
  }

  /** Call when a session may have gained room. */
  void offer(Session session) {
    Link link = session.link;
    if (link != null && link.takesFirings() && turns.put(session.queue, session)) {
      state.queues().wake(session.queue);
    }
  }

  void withdraw(Session session) {
    turns.remove(session.queue, session);
  }

  /** Gives one session its turn, and wakes the queue again if that may not be all. */
  public void dispatch(QueueState queue) {
    Set<Session> waiting = turns.get(queue);
    while (queue.readyCount() > 0 && !waiting.isEmpty()) {
      int fairShare = IntMath.divide(queue.readyCount(), waiting.size(), RoundingMode.UP);
      Session session = waiting.iterator().next();
      Link link = session.link;
      int room = session.window - state.holds().of(session.id).size();
      if (link == null
          || !link.takesFirings()
          || !session.logged
          || room <= 0
          || !link.stream.isWritable()) {
        waiting.remove(session);
        continue;
      }
      if (handOut(
          session, link, Ints.min(room, fairShare, MOST_FIRINGS, state.throttle().room(queue)))) {
        if (waiting.size() > 1) {
          waiting.remove(session);
          waiting.add(session);
        }
        state.queues().wake(queue);
      }
      return;
    }
  }

  private boolean handOut(Session session, Link link, int most) {
    SubscribeResponse.Builder now = SubscribeResponse.newBuilder();
    List<Claim> claims = new ArrayList<>();
    int bytes = 0;
    for (int i = 0; i < most && bytes < MOST_BYTES; i++) {
      LiveTask task = endings.firstToFire(session.queue);
      boolean permitted = task != null && session.queue.permits(task);
      if (task == null || (!permitted && !state.journal().hasRoom())) {
        break;
      }
      state.throttle().took(session.queue);
      Firing firing = Firings.of(task, session.id, state.time().millis());
      bytes += firing.getSerializedSize();
      if (permitted) {
        state.holds().grant(task, session.id);
        now.addFirings(firing);
      } else {
        claims.add(new Claim(task, state.holds().claim(task, session.id), firing));
        state.journal().reserve(firing.getSerializedSize());
      }
    }
    if (now.getFiringsCount() > 0) {
      link.send(now);
      state.journal().fired();
    }
    if (!claims.isEmpty()) {
      state.journal().afterCommit(Urgency.FIRING, () -> deliver(link, claims));
    }
    return bytes > 0;
  }

  private void deliver(Link link, List<Claim> claims) {
    SubscribeResponse.Builder response = SubscribeResponse.newBuilder();
    for (Claim claim : claims) {
      if (claim.task().hold() != claim.hold()) {
        // A report or a drop that came meanwhile has dealt with it.
        continue;
      }
      if (link.takesFirings()) {
        response.addFirings(claim.firing());
      } else {
        state.holds().release(claim.task());
      }
    }
    if (response.getFiringsCount() > 0) {
      link.send(response);
    }
  }
}
