package io.tickwell.server.leader.state;

import io.tickwell.stored.v1.ShareRecord;

/**
 * One shard's part of a limit on a whole queue. A round of sharing recalls every shard's allowance
 * and then grants new ones.
 */
public final class Share {
  private long allowance;
  private long round;
  private boolean busy;
  private long since = Integer.MIN_VALUE;
  private boolean contended;
  private long usedAtRecall;
  private int idleRounds;
  private long recalls;
  private long grantedRecall;

  Share(ShareRecord record) {
    allowance = record.getAllowance();
    round = record.getRound();
    contended = record.getContended();
    usedAtRecall = record.getUsed();
  }

  public long allowance() {
    return allowance;
  }

  public long round() {
    return round;
  }

  /** Whether the last round found that the shards want more than the limit. */
  public boolean isContended() {
    return contended;
  }

  /** Whether a round is under way, as far as this shard knows. */
  public boolean isBusy() {
    return busy;
  }

  /** The age at which it last became busy, or had a grant. */
  public long since() {
    return since;
  }

  /** How many rounds have passed since this shard last took some of its allowance. */
  public int idleRounds() {
    return idleRounds;
  }

  void took() {
    idleRounds = 0;
  }

  public void setBusy(long age) {
    busy = true;
    since = age;
  }

  /** Names the next round to start, for {@link #hasSeen}. */
  public long ticket() {
    return recalls + 1;
  }

  /** Whether a whole round has passed since the ticket was taken. */
  public boolean hasSeen(long ticket) {
    return grantedRecall >= ticket;
  }

  /** What the other shards must leave to this one until the next round. */
  public long reserved() {
    return Math.max(allowance, usedAtRecall);
  }

  public void recall(long number, long used) {
    round = number;
    allowance = 0;
    usedAtRecall = used;

    recalls++;
  }

  public void grant(long granted, boolean contention, long age) {
    since = age;
    allowance = granted;
    contended = contention;
    busy = false;
    grantedRecall = recalls;
    idleRounds = contention ? idleRounds + 1 : 0;
  }

  /** For a new size of the limit. */
  void reset() {
    allowance = 0;
    contended = false;
    busy = false;
  }

  ShareRecord toRecord() {
    return ShareRecord.newBuilder()
        .setAllowance(allowance)
        .setRound(round)
        .setContended(contended)
        .setUsed(usedAtRecall)
        .build();
  }
}
