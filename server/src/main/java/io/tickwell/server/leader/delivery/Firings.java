package io.tickwell.server.leader.delivery;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.ByteString;
import io.tickwell.protocol.TaskKey;
import io.tickwell.protocol.Times;
import io.tickwell.protocol.Token;
import io.tickwell.server.leader.state.LiveTask;
import io.tickwell.stored.v1.TaskRecord;
import io.tickwell.v1.Firing;
import java.time.Duration;

/** Composes what a worker receives. */
final class Firings {
  private Firings() {}

  /** The task's next attempt, as delivered to this holder. */
  static Firing of(LiveTask task, long holder, long now) {
    TaskRecord record = requireNonNull(task.record());
    int attempt = record.getAttempts() + 1;
    int shown = attempt - record.getEarlierAttempts();
    Firing.Builder firing =
        Firing.newBuilder()
            .setQueueBytes(task.key().queueBytes())
            .setIdBytes(task.key().idBytes())
            .setGeneration(record.getGeneration())
            .setFiringIdBytes(ByteString.copyFromUtf8(firingId(task.key(), record)))
            .setDueTime(Times.timestamp(record.getDueTime()))
            .setAttempt(shown)
            .setRedelivered(shown > 1 || record.getRevived() || task.isMarked())
            .setTokenBytes(new Token(task.key(), record.getGeneration(), attempt, holder).encode());
    if (record.getExpireAfter() > 0) {
      firing.setExpiresIn(Times.toProto(Duration.ofMillis(task.expiry() - now)));
    }
    if (record.hasData()) {
      firing.setData(record.getData());
    } else if (record.hasText()) {
      firing.setText(record.getText());
    }
    if (record.hasHeaders()) {
      firing.putAllHeaders(record.getHeaders().getValuesMap());
    }
    return firing.build();
  }

  /** The creation time keeps it unique among clusters, whose generations all start from one. */
  private static String firingId(TaskKey key, TaskRecord record) {
    String id =
        Long.toHexString(key.point())
            + '-'
            + Long.toHexString(record.getCreateTime())
            + '-'
            + Long.toHexString(record.getGeneration());
    return record.hasRecurrence()
        ? id + '-' + Long.toHexString(record.getRecurrence().getNumber())
        : id;
  }
}
