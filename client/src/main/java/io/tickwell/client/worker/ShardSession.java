package io.tickwell.client.worker;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.common.base.Ascii;
import io.tickwell.protocol.Limits;
import io.tickwell.protocol.Times;
import io.tickwell.v1.Firing;
import io.tickwell.v1.SubscribeRequest;
import io.tickwell.v1.SubscribeRequest.Failure;
import io.tickwell.v1.SubscribeRequest.Leave;
import io.tickwell.v1.SubscribeRequest.Open;
import io.tickwell.v1.SubscribeRequest.Report;
import io.tickwell.v1.SubscribeRequest.Settle;
import io.tickwell.v1.SubscribeResponse;
import io.tickwell.v1.SubscribeResponse.Opened;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * A worker's side of the Subscribe protocol with one shard, across all its streams. The rules cited
 * are those on {@code SubscribeRequest}. It does no I/O, is not safe for concurrent use, and takes
 * the time as monotonic nanoseconds.
 *
 * <p>Its driver calls {@link #open} whenever it {@link #needsStream}, sends what {@link #poll}
 * returns, and passes on what happens to each stream.
 */
public final class ShardSession {
  /**
   * What one response meant.
   *
   * @param arrived firings to run or release
   * @param confirmed finished ones that are now forgotten
   */
  public record Received(List<Delivery> arrived, List<Delivery> confirmed) {}

  private enum Phase {
    DETACHED,
    AWAITING_OPENED,
    REPORT_DUE,
    ATTACHED,
    AWAITING_END,
    LEFT
  }

  private record Sent(long number, List<Delivery> deliveries) {}

  static final int SILENT_INTERVALS = 4;
  static final long OPEN_TIMEOUT_NANOS = SECONDS.toNanos(3);
  private static final int HEARTBEATS_PER_TIMEOUT = 10;

  /** Beyond this many Settles the leader is behind, and results gather into fewer. */
  private static final int MOST_UNCONFIRMED = 256;

  private static final int SETTLE_BYTES = Limits.BATCH_BYTES / 4;

  /** With a full window of the longest tokens on top, a Report still fits in a message. */
  private static final int HELD_TOKEN_BYTES = Limits.BATCH_BYTES / 2;

  private static final Received NOTHING = new Received(List.of(), List.of());

  private final Open open;
  private final Map<String, Delivery> held = new LinkedHashMap<>();
  private long heldTokenBytes;
  private long highestEpoch;
  private boolean everReported;
  private boolean leaving;
  private int window;
  private Phase phase = Phase.DETACHED;

  // The rest describes the newest stream, whose number is also its attachment.
  private long stream;
  private final ArrayDeque<Delivery> unsettled = new ArrayDeque<>();
  private final ArrayDeque<String> releases = new ArrayDeque<>();
  private final ArrayDeque<Sent> unconfirmed = new ArrayDeque<>();
  private long settles;
  private int sentWindow;
  private long heartbeatNanos;
  private long quietNanos;
  private long heardAt;
  private long sentAt;

  public ShardSession(String queue, int shard, long session) {
    open = Open.newBuilder().setQueue(queue).setShard(shard).setSession(session).build();
  }

  /** Leaves any earlier stream (rule 2), and returns the first message of the next. */
  public SubscribeRequest open(long now) {
    detach();
    stream++;
    phase = Phase.AWAITING_OPENED;
    heardAt = now;
    return SubscribeRequest.newBuilder().setOpen(open).build();
  }

  /** The number of the stream that was last opened. */
  public long stream() {
    return stream;
  }

  public Received receive(long from, SubscribeResponse response, long now) {
    if (from != stream || !hasStream()) {
      return NOTHING;
    }
    heardAt = now;
    if (phase == Phase.AWAITING_OPENED && response.hasOpened()) {
      onOpened(response.getOpened());
    }
    if (phase != Phase.ATTACHED) {
      return NOTHING;
    }
    List<Delivery> confirmed = confirm(response.getConfirmed());
    return new Received(hold(response.getFiringsList(), now), confirmed);
  }

  /** A stream has ended, with the status OK or another. */
  public void ended(long which, boolean ok) {
    if (which == stream && hasStream()) {
      boolean left = ok && phase == Phase.AWAITING_END;
      detach();
      phase = left ? Phase.LEFT : Phase.DETACHED;
    }
  }

  public void ack(Delivery delivery) {
    delivery.finished = true;
    if (phase == Phase.ATTACHED) {
      unsettled.add(delivery);
    }
  }

  /** An abandoned handler may still be running. */
  public void fail(Delivery delivery, String reason, boolean abandoned) {
    fail(delivery, Failure.newBuilder().setReason(reason).setAbandoned(abandoned).build());
  }

  /** The failure may give up or set {@code retry_after}. Its token is filled in here. */
  public void fail(Delivery delivery, Failure failure) {
    delivery.failure =
        failure.toBuilder()
            .setToken(delivery.token())
            .setReason(Ascii.truncate(failure.getReason(), Limits.REASON_LENGTH, ""))
            .build();
    ack(delivery);
  }

  /** Gives back a firing that never started (rule 5). The next Report does so by omitting it. */
  public void release(Delivery delivery) {
    forget(delivery);
    if (phase == Phase.ATTACHED) {
      releases.add(delivery.token());
    }
  }

  /** Sets how many unsettled firings the shard may leave here. */
  public void setWindow(int firings) {
    window = Math.min(firings, Limits.WORKER_WINDOW);
  }

  /** Ends the session once all that it holds is confirmed or released. */
  public void leave() {
    leaving = true;
    if (!everReported) {
      phase = Phase.LEFT;
    }
  }

  /** The messages to send now. It gives up a stream that has been silent for too long. */
  public List<SubscribeRequest> poll(long now) {
    long patience =
        phase == Phase.AWAITING_OPENED ? OPEN_TIMEOUT_NANOS : SILENT_INTERVALS * heartbeatNanos;
    if (hasStream() && silence(now) > patience) {
      detach();
    }
    List<SubscribeRequest> messages = new ArrayList<>();
    if (phase == Phase.REPORT_DUE) {
      messages.add(SubscribeRequest.newBuilder().setReport(report()).build());
    }
    if (phase != Phase.ATTACHED) {
      return messages;
    }
    // Before any release, or the shard would send those firings straight back.
    if (offeredWindow() != sentWindow) {
      sentWindow = offeredWindow();
      messages.add(SubscribeRequest.newBuilder().setWindow(sentWindow).build());
    }
    while ((!unsettled.isEmpty() || !releases.isEmpty()) && unconfirmed.size() < MOST_UNCONFIRMED) {
      messages.add(SubscribeRequest.newBuilder().setSettle(nextSettle()).build());
    }
    if (leaving && held.isEmpty()) {
      phase = Phase.AWAITING_END;
      messages.add(SubscribeRequest.newBuilder().setLeave(Leave.getDefaultInstance()).build());
    }
    if (messages.isEmpty() && now - sentAt >= quietNanos) {
      messages.add(SubscribeRequest.getDefaultInstance());
    }
    if (!messages.isEmpty()) {
      sentAt = now;
    }
    return messages;
  }

  /** Whether the newest stream is still wanted. */
  public boolean hasStream() {
    return phase != Phase.DETACHED && phase != Phase.LEFT;
  }

  public boolean needsStream() {
    return phase == Phase.DETACHED;
  }

  public boolean isAttached() {
    return phase == Phase.ATTACHED;
  }

  public boolean hasLeft() {
    return phase == Phase.LEFT;
  }

  /** How many firings are neither confirmed nor released. */
  public int held() {
    return held.size();
  }

  /** How long the newest stream has said nothing. */
  public long silence(long now) {
    return now - heardAt;
  }

  private void onOpened(Opened opened) {
    if (opened.getEpoch() < highestEpoch) {
      detach(); // Rule 1.
    } else {
      highestEpoch = opened.getEpoch();
      heartbeatNanos = MILLISECONDS.toNanos(Times.millis(opened.getHeartbeatInterval()));
      long timeoutNanos = MILLISECONDS.toNanos(Times.millis(opened.getSessionTimeout()));
      quietNanos = Math.max(heartbeatNanos, timeoutNanos / HEARTBEATS_PER_TIMEOUT);
      phase = Phase.REPORT_DUE;
    }
  }

  /** Lists all that is held (rule 3), and settles the finished ones again (rule 4). */
  private Report report() {
    phase = Phase.ATTACHED;
    everReported = true;
    sentWindow = offeredWindow();
    for (Delivery delivery : held.values()) {
      if (delivery.finished) {
        delivery.settle = 0;
        unsettled.add(delivery);
      }
    }
    return Report.newBuilder()
        .setAttachment(stream)
        .addAllTokens(held.keySet())
        .setWindow(sentWindow)
        .build();
  }

  private int offeredWindow() {
    return leaving || heldTokenBytes > HELD_TOKEN_BYTES ? 0 : window;
  }

  private List<Delivery> hold(List<Firing> firings, long now) {
    List<Delivery> arrived = new ArrayList<>(firings.size());
    for (Firing firing : firings) {
      Delivery delivery = new Delivery(firing, open.getShard(), now);
      Delivery known = held.putIfAbsent(delivery.token(), delivery);
      if (known == null) {
        heldTokenBytes += delivery.token().length();
        arrived.add(delivery);
      } else if (known.settle != 0) {
        // A shard that dropped the session may repeat a token. One run answers both deliveries.
        known.settle = 0;
        unsettled.add(known);
      }
    }
    return arrived;
  }

  private Settle nextSettle() {
    Settle.Builder settle = Settle.newBuilder().setNumber(++settles);
    List<Delivery> deliveries = new ArrayList<>();
    int bytes = 0;
    for (int items = 0; items < Limits.BATCH_ITEMS && bytes < SETTLE_BYTES; items++) {
      Delivery delivery = unsettled.poll();
      if (delivery != null) {
        delivery.settle = settles;
        deliveries.add(delivery);
        if (delivery.failure == null) {
          settle.addAcks(delivery.token());
          bytes += delivery.token().length();
        } else {
          settle.addFailures(delivery.failure);
          bytes += delivery.failure.getSerializedSize();
        }
      } else if (!releases.isEmpty()) {
        bytes += releases.getFirst().length();
        settle.addReleases(releases.removeFirst());
      } else {
        break;
      }
    }
    if (!deliveries.isEmpty()) {
      unconfirmed.add(new Sent(settles, deliveries));
    }
    return settle.build();
  }

  private List<Delivery> confirm(long number) {
    List<Delivery> confirmed = new ArrayList<>();
    while (!unconfirmed.isEmpty() && unconfirmed.getFirst().number() <= number) {
      Sent sent = unconfirmed.removeFirst();
      for (Delivery delivery : sent.deliveries()) {
        if (delivery.settle == sent.number()) {
          forget(delivery);
          confirmed.add(delivery);
        }
      }
    }
    return confirmed;
  }

  private void forget(Delivery delivery) {
    held.remove(delivery.token());
    heldTokenBytes -= delivery.token().length();
  }

  private void detach() {
    phase = Phase.DETACHED;
    unsettled.clear();
    releases.clear();
    unconfirmed.clear();
    settles = 0;
  }
}
