package io.tickwell.server.leader.state;

import com.google.common.hash.HashCode;
import com.google.common.hash.Hashing;
import io.tickwell.protocol.Limits;
import io.tickwell.replica.rows.Formats;
import io.tickwell.replica.rows.IndexSlot;
import io.tickwell.replica.rows.Table;
import io.tickwell.stored.v1.AnswerRecord;
import java.util.HashMap;
import java.util.Map;

/** The first answer to each request_id. It is logged in the entry that holds its changes. */
public final class Answers {
  private final Map<HashCode, AnswerRecord> uncommitted = new HashMap<>();
  private final ShardState state;

  public Answers(ShardState state) {
    this.state = state;
  }

  /**
   * Names an answer.
   *
   * @param subject a digest of the tasks asked about, so that reusing an id on others is harmless
   * @param firstItem where in its batch the answer starts, or -1 for an item's own request_id
   */
  public static HashCode name(char method, String requestId, long subject, int firstItem) {
    return Hashing.murmur3_128()
        .newHasher()
        .putChar(method)
        .putLong(subject)
        .putInt(firstItem)
        .putUnencodedChars(requestId)
        .hash();
  }

  /** Empty if there is no such answer. */
  public AnswerRecord find(HashCode name) {
    AnswerRecord answer = uncommitted.get(name);
    if (answer == null) {
      byte[] row = state.rows().get(Table.ANSWERS.key(name));
      answer = row == null ? null : Formats.parse(AnswerRecord.parser(), row);
    }
    return answer == null || Formats.hasLapsed(answer.getKeepUntil(), state.time().age())
        ? AnswerRecord.getDefaultInstance()
        : answer;
  }

  public void remember(HashCode name, AnswerRecord.Builder content) {
    long keepUntil = state.time().age() + Limits.REQUEST_ID_WINDOW.toMillis();
    AnswerRecord answer = content.setKeepUntil(keepUntil).build();
    state
        .journal()
        .rows()
        .write(Table.ANSWERS.key(name), answer, IndexSlot.NONE, IndexSlot.NONE, keepUntil);
    uncommitted.put(name, answer);
    state.journal().afterCommit(Urgency.LAZY, () -> uncommitted.remove(name, answer));
  }
}
