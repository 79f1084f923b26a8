package io.tickwell.server.leader.delivery;

import io.tickwell.server.leader.state.Journal;
import io.tickwell.server.leader.state.Urgency;
import io.tickwell.v1.SubscribeRequest;
import io.tickwell.v1.SubscribeResponse;
import org.jspecify.annotations.Nullable;

/** One stream of a worker, as far as the protocol has got on it. */
final class Link {
  final WorkerStream stream;
  final SubscribeRequest.Open open;
  final long openedAge;

  /** Whether its Report has arrived. */
  boolean reported;

  /** Whether its Report has been dealt with, so that it can be sent firings. */
  boolean taking;

  boolean closed;
  @Nullable Session session;

  private long confirmed;

  /** The latest Settle in the open entry. */
  private Unconfirmed unconfirmed = new Unconfirmed(0);

  Link(WorkerStream stream, SubscribeRequest.Open open, long age) {
    this.stream = stream;
    this.open = open;
    openedAge = age;
  }

  /** Whether no later report, and no drop, has overtaken this stream. */
  boolean isCurrent() {
    return session != null && session.link == this;
  }

  boolean takesFirings() {
    return taking && !closed && isCurrent();
  }

  /** Confirms a Settle once it commits, with one message for all that share its entry. */
  void confirmAfterCommit(long number, Journal journal) {
    if (unconfirmed.sequence != journal.openSequence()) {
      Unconfirmed waiting = new Unconfirmed(journal.openSequence());
      unconfirmed = waiting;
      journal.afterCommit(
          Urgency.LAZY,
          () -> {
            confirmed = waiting.number;
            heartbeat();
          });
    }
    unconfirmed.number = number;
  }

  /**
   * Every message carries the latest confirmation, so one may be skipped when the stream is full.
   */
  void heartbeat() {
    if (!closed && stream.isWritable()) {
      send(SubscribeResponse.newBuilder());
    }
  }

  void send(SubscribeResponse.Builder response) {
    stream.send(response.setConfirmed(confirmed).build());
  }

  void end(WorkerStream.Ending ending, String reason) {
    if (!closed) {
      closed = true;
      stream.end(ending, reason);
    }
  }

  private static final class Unconfirmed {
    final long sequence;
    long number;

    Unconfirmed(long sequence) {
      this.sequence = sequence;
    }
  }
}
