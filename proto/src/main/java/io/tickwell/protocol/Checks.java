package io.tickwell.protocol;

import com.google.common.base.Utf8;
import com.google.protobuf.Duration;
import com.google.protobuf.Timestamp;
import io.tickwell.v1.AddTaskRequest;
import io.tickwell.v1.CancelTaskRequest;
import io.tickwell.v1.GetTaskRequest;
import io.tickwell.v1.ListTasksRequest;
import io.tickwell.v1.RescheduleTaskRequest;
import io.tickwell.v1.RetryTaskRequest;
import io.tickwell.v1.SubscribeRequest;
import io.tickwell.v1.Task;
import java.util.Map;

/**
 * Checks requests against {@link Limits}. Each method throws {@link IllegalArgumentException} with
 * a message that names the field and the limit, and never repeats the caller's text.
 */
public final class Checks {

  private static final int NANOS_PER_SECOND = 1_000_000_000;

  private Checks() {}

  public static void add(AddTaskRequest request, long nowMillis) {
    task(request.getQueue(), request.getId());
    requestId(request.getRequestId());
    switch (request.getScheduleCase()) {
      case DUE_TIME -> time("due_time", request.getDueTime(), nowMillis);
      case DELAY -> delay("delay", request.getDelay());
      case CRON, INTERVAL -> series(request, nowMillis);
      case SCHEDULE_NOT_SET ->
          throw invalid("one of due_time, delay, cron and interval is required");
    }
    if (!isSeries(request)
        && (request.hasStartTime() || request.hasEndTime() || request.getMissedValue() != 0)) {
      throw invalid("start_time, end_time and missed need cron or interval");
    }
    if (request.hasExpireAfter()) {
      delay("expire_after", request.getExpireAfter());
      positive("expire_after", Times.millis(request.getExpireAfter()));
    }
    size("data", request.getData().size(), Limits.PAYLOAD_BYTES);
    size("text", utf8Length("text", request.getText()), Limits.PAYLOAD_BYTES);
    if (request.getHeadersCount() > 0) {
      headers(request.getHeadersMap());
    }
    if (request.getIfExists() == AddTaskRequest.IfExists.UNRECOGNIZED) {
      throw invalid("if_exists must be FAIL, KEEP, REPLACE or EXTEND");
    }
  }

  public static void cancel(CancelTaskRequest request) {
    task(request.getQueue(), request.getId());
    requestId(request.getRequestId());
  }

  public static boolean isSeries(AddTaskRequest request) {
    return request.hasCron() || request.hasInterval();
  }

  public static void reschedule(RescheduleTaskRequest request, long nowMillis) {
    task(request.getQueue(), request.getId());
    requestId(request.getRequestId());
    switch (request.getScheduleCase()) {
      case DUE_TIME -> time("due_time", request.getDueTime(), nowMillis);
      case DELAY -> delay("delay", request.getDelay());
      case SCHEDULE_NOT_SET -> throw invalid("one of due_time and delay is required");
    }
  }

  public static void retry(RetryTaskRequest request) {
    task(request.getQueue(), request.getId());
    requestId(request.getRequestId());
  }

  public static void list(ListTasksRequest request) {
    queue(request.getQueue());
    atMost("page_size", request.getPageSize(), Limits.BATCH_ITEMS);
    if (request.getState() == Task.State.UNRECOGNIZED) {
      throw invalid("state must be SCHEDULED, FIRING, DONE, CANCELLED, DEAD or EXPIRED");
    }
  }

  public static void get(GetTaskRequest request) {
    task(request.getQueue(), request.getId());
  }

  public static void queue(String queue) {
    name("queue", queue);
  }

  /** Queue names and node ids follow one rule. */
  public static void name(String field, String name) {
    if (name.isEmpty()
        || name.length() > Limits.QUEUE_NAME_LENGTH
        || !hasOnlyNameCharacters(name)) {
      throw invalid(
          "%s must be 1-%d letters, digits, '.', '_' or '-'"
              .formatted(field, Limits.QUEUE_NAME_LENGTH));
    }
  }

  public static void requestId(String requestId) {
    size("request_id", utf8Length("request_id", requestId), Limits.REQUEST_ID_BYTES);
  }

  public static void batch(String field, int items, int bytes) {
    if (items > Limits.BATCH_ITEMS) {
      throw invalid("%s has %d items; the limit is %d".formatted(field, items, Limits.BATCH_ITEMS));
    }
    size(field, bytes, Limits.BATCH_BYTES);
  }

  public static Token token(String field, String text) {
    try {
      return Token.decode(text);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(field + " holds text that is not a firing's token", e);
    }
  }

  public static void retryAfter(Duration span) {
    delay("retry_after", span);
  }

  public static void maxTasks(int count) {
    atMost("max_tasks", count, Limits.BATCH_ITEMS);
  }

  /** Checks one message of a worker's stream, but not its place there. */
  public static void subscribe(SubscribeRequest request) {
    if (request.hasOpen()) {
      name("open.queue", request.getOpen().getQueue());
      positive("open.session", request.getOpen().getSession());
    }
    if (request.hasReport()) {
      positive("report.attachment", request.getReport().getAttachment());
      atMost("report.window", request.getReport().getWindow(), Limits.WORKER_WINDOW);
      request.getReport().getTokensList().forEach(text -> token("report.tokens", text));
    }
    atMost("window", request.getWindow(), Limits.WORKER_WINDOW);
    SubscribeRequest.Settle settle = request.getSettle();
    batch(
        "settle", settle.getAcksCount() + settle.getFailuresCount() + settle.getReleasesCount(), 0);
    settle.getAcksList().forEach(text -> token("settle.acks", text));
    settle.getReleasesList().forEach(text -> token("settle.releases", text));
    for (SubscribeRequest.Failure failure : settle.getFailuresList()) {
      token("settle.failures", failure.getToken());
      retryAfter(failure.getRetryAfter());
    }
    request.getLeave().getUnfinishedList().forEach(text -> token("leave.unfinished", text));
  }

  public static void pullWait(Duration span) {
    span("wait", span, Limits.LONGEST_WAIT, Limits.LONGEST_WAIT.toSeconds() + " seconds");
  }

  public static void hold(Duration span) {
    span("hold", span, Limits.LONGEST_HOLD, Limits.LONGEST_HOLD.toHours() + " hours");
  }

  private static boolean hasOnlyNameCharacters(String name) {
    for (int i = 0; i < name.length(); i++) {
      char c = name.charAt(i);
      boolean letter = (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
      if (!letter && (c < '0' || c > '9') && c != '.' && c != '_' && c != '-') {
        return false;
      }
    }
    return true;
  }

  public static void atMost(String field, int unsigned, int limit) {
    if (Integer.compareUnsigned(unsigned, limit) > 0) {
      throw invalid(
          "%s is %s; the limit is %d".formatted(field, Integer.toUnsignedString(unsigned), limit));
    }
  }

  private static void positive(String field, long value) {
    if (value <= 0) {
      throw invalid(field + " must be above zero");
    }
  }

  private static void task(String queue, String id) {
    queue(queue);
    if (id.isEmpty()) {
      throw invalid("id is required: 1-%d bytes of text".formatted(Limits.ID_BYTES));
    }
    size("id", utf8Length("id", id), Limits.ID_BYTES);
  }

  private static void headers(Map<String, String> headers) {
    int bytes = 0;
    for (Map.Entry<String, String> header : headers.entrySet()) {
      bytes += utf8Length("headers", header.getKey()) + utf8Length("headers", header.getValue());
    }
    size("headers", bytes, Limits.HEADER_BYTES);
  }

  /** A cron expression's meaning is left to the server, which has the calendar. */
  private static void series(AddTaskRequest request, long nowMillis) {
    if (request.hasCron()) {
      size(
          "cron.expression",
          utf8Length("cron.expression", request.getCron().getExpression()),
          Limits.CRON_BYTES);
      size("cron.zone", utf8Length("cron.zone", request.getCron().getZone()), Limits.ZONE_BYTES);
    } else {
      delay("interval", request.getInterval());
      if (Times.millis(request.getInterval()) < Limits.SHORTEST_INTERVAL.toMillis()) {
        throw invalid(
            "interval must be at least %d ms".formatted(Limits.SHORTEST_INTERVAL.toMillis()));
      }
    }
    if (request.hasStartTime()) {
      time("start_time", request.getStartTime(), nowMillis);
    }
    if (request.hasEndTime()) {
      time("end_time", request.getEndTime(), nowMillis);
    }
    if (request.getMissed() == AddTaskRequest.Missed.UNRECOGNIZED) {
      throw invalid("missed must be ONCE, ALL or SKIP");
    }
    if (request.getIfExists() == AddTaskRequest.IfExists.EXTEND) {
      throw invalid("if_exists EXTEND needs due_time or delay, not cron or interval");
    }
  }

  private static void time(String field, Timestamp time, long nowMillis) {
    if (time.getNanos() < 0 || time.getNanos() >= NANOS_PER_SECOND) {
      throw invalid(field + ".nanos must be from 0 to 999999999");
    }
    if (time.getSeconds() < Limits.EARLIEST_DUE_TIME.getEpochSecond()) {
      throw invalid(
          field
              + " is before the year 2000; were seconds given as milliseconds, or a delay as a time?");
    }
    if (time.getSeconds() > nowMillis / 1000 + Limits.LONGEST_DELAY.toSeconds()) {
      throw invalid(field + " is more than 100 years ahead; were milliseconds given as seconds?");
    }
  }

  private static void delay(String field, Duration span) {
    span(field, span, Limits.LONGEST_DELAY, "100 years");
  }

  public static void span(String field, Duration span, java.time.Duration limit, String words) {
    if (span.getSeconds() < 0 || span.getNanos() < 0) {
      throw invalid(field + " must not be negative");
    }
    if (span.getNanos() >= NANOS_PER_SECOND) {
      throw invalid(field + ".nanos must be from 0 to 999999999");
    }
    if (span.getSeconds() > limit.toSeconds() || Times.millis(span) > limit.toMillis()) {
      throw invalid(
          "%s is more than %s; were milliseconds given as seconds?".formatted(field, words));
    }
  }

  private static void size(String field, int bytes, int limit) {
    if (bytes > limit) {
      String rounded =
          limit < 1024 ? "" : limit < 1 << 20 ? kibibytes(limit) : " (" + (limit >> 20) + " MiB)";
      throw invalid("%s is %d bytes; the limit is %d%s".formatted(field, bytes, limit, rounded));
    }
  }

  private static String kibibytes(int bytes) {
    return " (" + (bytes >> 10) + " KiB)";
  }

  private static int utf8Length(String field, String text) {
    try {
      return Utf8.encodedLength(text);
    } catch (IllegalArgumentException e) {
      // Protobuf would send it as '?', which merges distinct ids.
      throw new IllegalArgumentException(field + " holds half of a surrogate pair", e);
    }
  }

  private static IllegalArgumentException invalid(String message) {
    return new IllegalArgumentException(message);
  }
}
