package io.tickwell.cli.text;

import static io.tickwell.cli.text.Answers.exact;

import io.tickwell.protocol.Times;
import io.tickwell.v1.GetQueueResponse;
import io.tickwell.v1.QueueSettings;
import io.tickwell.v1.UpdateQueueResponse;
import java.util.ArrayList;
import java.util.List;

/** The API's answers about queues, for people. */
public final class QueueAnswers {
  private static final String NO_LIMIT = "no limit";

  private QueueAnswers() {}

  public static List<String> queue(GetQueueResponse queue) {
    Columns fields = new Columns();
    fields.add("queue", queue.getQueue());
    fields.add("scheduled", queue.getScheduled());
    fields.add("firing", queue.getFiring());
    fields.add("dead", queue.getDead());
    fields.add("oldest overdue", overdue(queue));
    if (Times.millis(queue.getOldestOverdue()) > 0) {
      fields.add("it waits for", Waits.ofDueTasks(queue));
    }
    return withSettings(fields, queue.getSettings());
  }

  public static List<String> updated(UpdateQueueResponse queue) {
    Columns fields = new Columns();
    fields.add("queue", queue.getQueue());
    return withSettings(fields, queue.getSettings());
  }

  /** The heading for {@link #addRow}. */
  public static Columns table() {
    Columns table = new Columns();
    table.add("QUEUE", "SCHEDULED", "FIRING", "DEAD", "OVERDUE", "NOTES");
    return table;
  }

  public static void addRow(Columns table, GetQueueResponse queue) {
    QueueSettings settings = queue.getSettings();
    List<String> notes = new ArrayList<>();
    if (settings.getPaused()) {
      notes.add("paused");
    }
    if (settings.getRate() > 0) {
      notes.add(Answers.rate(settings.getRate()));
    }
    if (settings.hasWebhook()) {
      notes.add("webhook");
    }
    table.add(
        queue.getQueue(),
        queue.getScheduled(),
        queue.getFiring(),
        queue.getDead(),
        overdue(queue),
        String.join(", ", notes));
  }

  private static List<String> withSettings(Columns fields, QueueSettings settings) {
    fields.add("paused", settings.getPaused() ? "yes" : "no");
    fields.add("rate", settings.getRate() > 0 ? Answers.rate(settings.getRate()) : NO_LIMIT);
    fields.add("max in flight", limit(Integer.toUnsignedLong(settings.getMaxInFlight())));
    fields.add("max pending", limit(settings.getMaxPending()));
    fields.add("max attempts", settings.getMaxAttempts());
    fields.add(
        "back-off", exact(settings.getMinBackoff()) + " to " + exact(settings.getMaxBackoff()));
    fields.add("retention", exact(settings.getRetention()));
    if (settings.hasWebhook()) {
      fields.add("webhook", Escapes.word(settings.getWebhook().getUrl()));
      fields.add("webhook timeout", exact(settings.getWebhook().getTimeout()));
    }
    return fields.lines();
  }

  private static String overdue(GetQueueResponse queue) {
    return Durations.format(Times.toJava(queue.getOldestOverdue()));
  }

  private static String limit(long most) {
    return most == 0 ? NO_LIMIT : Long.toUnsignedString(most);
  }
}
