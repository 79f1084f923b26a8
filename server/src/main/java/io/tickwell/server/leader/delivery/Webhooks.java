package io.tickwell.server.leader.delivery;

import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.SetMultimap;
import io.tickwell.protocol.Times;
import io.tickwell.server.leader.life.Endings;
import io.tickwell.server.leader.state.Configs;
import io.tickwell.server.leader.state.LiveTask;
import io.tickwell.server.leader.state.QueueState;
import io.tickwell.server.leader.state.ShardState;
import io.tickwell.server.leader.state.Urgency;
import io.tickwell.v1.Firing;
import io.tickwell.v1.Webhook;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.random.RandomGenerator;

/**
 * Hands the ready tasks of queues that have webhooks to the poster. An endpoint cannot report to a
 * new leader, so each is claimed as for a pull.
 */
public final class Webhooks {
  private static final int REQUESTS_PER_URL = 64;
  private static final int BYTES_PER_URL = 4 << 20;

  // Beyond these, each URL has one request at a time. So those that hang cannot shut out the rest.
  private static final int MOST_REQUESTS = 1024;
  private static final int MOST_BYTES = 32 << 20;

  /** Time for a request's result to reach the leader, even a new one. */
  private static final long SETTLING_MILLIS = 10_000;

  private static final class Load {
    int requests;
    long bytes;

    void add(int sign, int size) {
      requests += sign;
      bytes += (long) sign * size;
    }
  }

  private final Map<String, Load> byUrl = new HashMap<>();
  private final SetMultimap<String, QueueState> waiting = LinkedHashMultimap.create();
  private final Load total = new Load();
  private final ShardState state;
  private final Endings endings;
  private final WebhookPoster poster;
  private final RandomGenerator random;

  /** The poster must run what it is given on the leader's thread. */
  public Webhooks(ShardState state, WebhookPoster poster, RandomGenerator random) {
    this.state = state;
    this.poster = poster;
    this.random = random;
    endings = new Endings(state);
  }

  public void dispatch(QueueState queue) {
    if (queue.readyCount() == 0) {
      return;
    }
    Webhook webhook = Configs.signing(queue.config(), state.time().millis());
    while (state.journal().hasRoom() && state.throttle().room(queue) > 0) {
      LiveTask task = endings.firstToFire(queue);
      if (task == null) {
        return;
      }
      Load load = byUrl.computeIfAbsent(webhook.getUrl(), unused -> new Load());
      if (!hasRoom(load)) {
        waiting.put(webhook.getUrl(), queue);
        return;
      }
      claim(task, webhook, load);
    }
  }

  private boolean hasRoom(Load load) {
    return load.requests == 0
        || (load.requests < REQUESTS_PER_URL
            && load.bytes < BYTES_PER_URL
            && total.requests < MOST_REQUESTS
            && total.bytes < MOST_BYTES);
  }

  private void claim(LiveTask task, Webhook webhook, Load load) {
    long holder = -random.nextLong(1, Long.MAX_VALUE);
    Firing firing = Firings.of(task, holder, state.time().millis());
    int size = firing.getSerializedSize();
    load.add(1, size);
    total.add(1, size);
    state.throttle().took(task.queue());
    state.holds().claimFor(task, holder, Times.millis(webhook.getTimeout()) + SETTLING_MILLIS);
    state
        .journal()
        .afterCommit(
            Urgency.FIRING,
            () -> poster.post(webhook, firing, () -> ended(webhook.getUrl(), load, size)));
  }

  private void ended(String url, Load load, int size) {
    load.add(-1, size);
    total.add(-1, size);
    if (load.requests == 0) {
      byUrl.remove(url);
    }
    // Queues that share a URL take turns. The review wakes them all now and then.
    Iterator<QueueState> next = waiting.get(url).iterator();
    while (next.hasNext()) {
      QueueState queue = next.next();
      next.remove();
      if (queue.readyCount() > 0) {
        state.queues().wake(queue);
        return;
      }
    }
  }
}
