package io.tickwell.cli.text;

import static io.tickwell.cli.text.Answers.exact;
import static io.tickwell.cli.text.Answers.time;

import com.google.protobuf.ByteString;
import io.tickwell.protocol.Times;
import io.tickwell.v1.CancelTaskResponse;
import io.tickwell.v1.Firing;
import io.tickwell.v1.GetQueueResponse;
import io.tickwell.v1.Task;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;

/** The API's answers about tasks, for people. */
public final class TaskAnswers {
  /** How many characters of an error fit in a table. */
  private static final int ERROR_LENGTH = 80;

  private TaskAnswers() {}

  public static String due(String outcome, Task task, Instant now) {
    return "%s %s due %s%s"
        .formatted(
            outcome,
            Escapes.word(task.getId()),
            time(task.getDueTime(), now),
            isSeries(task) ? ", " + recurrence(task) : "");
  }

  public static String cancelled(String id, CancelTaskResponse response) {
    String line = response.getOutcome() + " " + Escapes.word(id);
    Task.State state = response.getTask().getState();
    return switch (response.getOutcome()) {
      case ALREADY_FIRING -> line + " (it may be running; there will be no further attempt)";
      case ALREADY_FINISHED ->
          line + " (it is " + state + (state == Task.State.DEAD ? "; --dead cancels it)" : ")");
      default -> line;
    };
  }

  /** The queue is read only if the task {@link Waits#waits}. */
  public static List<String> task(Task task, GetQueueResponse queue, Instant now) {
    Columns fields = new Columns();
    fields.add("queue", task.getQueue());
    fields.add("id", Escapes.word(task.getId()));
    fields.add("state", task.getState());
    if (Waits.waits(task)) {
      fields.add("waits for", Waits.of(task, queue, now));
    }
    fields.add("generation", task.getGeneration());
    fields.add("due", time(task.getDueTime(), now));
    if (task.hasExpireAfter()) {
      fields.add("expires", exact(task.getExpireAfter()) + " after it is due");
    }
    if (isSeries(task)) {
      addSeries(fields, task, now);
    }
    if (task.hasCreateTime()) {
      fields.add("created", time(task.getCreateTime(), now));
    }
    if (task.hasFinishTime()) {
      fields.add("finished", time(task.getFinishTime(), now));
    }
    fields.add("attempts", task.getAttempts());
    if (task.hasRetryTime()) {
      fields.add("next attempt", time(task.getRetryTime(), now));
    }
    if (!task.getLastError().isEmpty()) {
      fields.add("last error", Escapes.quoted(task.getLastError()));
    }
    new TreeMap<>(task.getHeadersMap())
        .forEach(
            (name, value) -> fields.add("header", Escapes.word(name) + "=" + Escapes.word(value)));
    if (task.hasText()) {
      fields.add("text", Escapes.quoted(task.getText()));
    } else if (task.hasData()) {
      fields.add("data", data(task.getData()));
    }
    return fields.lines();
  }

  /** The heading for {@link #addRow}. */
  public static Columns table() {
    Columns table = new Columns();
    table.add("ID", "STATE", "DUE", "ATTEMPTS", "NOTES");
    return table;
  }

  public static void addRow(Columns table, Task task, Instant now) {
    List<String> notes = new ArrayList<>();
    if (isSeries(task)) {
      notes.add(recurrence(task));
    }
    if (task.hasRetryTime()) {
      notes.add("next attempt " + time(task.getRetryTime(), now));
    }
    if (!task.getLastError().isEmpty()) {
      notes.add("last error " + start(task.getLastError()));
    }
    table.add(
        Escapes.word(task.getId()),
        task.getState(),
        time(task.getDueTime(), now),
        task.getAttempts(),
        String.join("; ", notes));
  }

  public static String firing(Firing firing) {
    String line =
        "%s due=%s attempt=%d%s"
            .formatted(
                Escapes.word(firing.getId()),
                Times.instant(firing.getDueTime()),
                firing.getAttempt(),
                firing.getRedelivered() ? " redelivered" : "");
    return switch (firing.getPayloadCase()) {
      case TEXT -> line + " text=" + Escapes.quoted(firing.getText());
      case DATA -> line + " data=" + data(firing.getData());
      case PAYLOAD_NOT_SET -> line;
    };
  }

  private static void addSeries(Columns fields, Task task, Instant now) {
    fields.add("repeats", recurrence(task));
    if (task.hasStartTime()) {
      fields.add("start", time(task.getStartTime(), now));
    }
    if (task.hasEndTime()) {
      fields.add("end", time(task.getEndTime(), now));
    }
    fields.add("missed", task.getMissed());
    fields.add("dead occurrences", task.getDeadOccurrences());
  }

  private static boolean isSeries(Task task) {
    return task.hasInterval() || task.hasCron();
  }

  private static String recurrence(Task task) {
    String zone = task.getCron().getZone();
    return task.hasInterval()
        ? "every " + exact(task.getInterval())
        : "cron %s in %s"
            .formatted(
                Escapes.quoted(task.getCron().getExpression()),
                zone.isEmpty() ? "UTC" : Escapes.word(zone));
  }

  private static String start(String error) {
    return error.codePointCount(0, error.length()) <= ERROR_LENGTH
        ? Escapes.quoted(error)
        : Escapes.quoted(error.substring(0, error.offsetByCodePoints(0, ERROR_LENGTH))) + "...";
  }

  private static String data(ByteString bytes) {
    return bytes.isValidUtf8()
        ? Escapes.quoted(bytes.toStringUtf8())
        : "(" + bytes.size() + " bytes)";
  }
}
