package io.tickwell.client;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableMap;
import com.google.protobuf.ByteString;
import io.tickwell.protocol.Times;
import io.tickwell.v1.AddTaskRequest;
import io.tickwell.v1.Cron;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A task to add. It is immutable: each method returns a changed copy. It needs one of {@link #in},
 * {@link #at}, {@link #every} and {@link #cron}, of which the last one given counts. Limits are
 * checked when it is added.
 */
public final class Task {
  private final String id;

  // Written only on a fresh copy.
  private @Nullable Duration delay;
  private @Nullable Instant dueTime;
  private @Nullable String text;
  private @Nullable ByteString data;
  private ImmutableMap<String, String> headers = ImmutableMap.of();
  private IfExists ifExists = IfExists.FAIL;
  private String requestId = "";
  private @Nullable ZoneId zone;

  /** The series and the expiry. Most tasks have neither, and pay for one field. */
  private @Nullable AddTaskRequest rare;

  private Task(String id) {
    this.id = id;
  }

  /** A task with an id of 1-256 bytes, by which it can be cancelled. */
  public static Task withId(String id) {
    return new Task(requireNonNull(id, "id"));
  }

  /** A task whose id is a random UUID. */
  public static Task withRandomId() {
    return new Task(UUID.randomUUID().toString());
  }

  /** The task's id within its queue. */
  public String id() {
    return id;
  }

  /** Due this long after the cluster takes it, by the cluster's clock. */
  public Task in(Duration delay) {
    Task copy = copy();
    copy.delay = requireNonNull(delay, "delay");
    copy.dueTime = null;
    return copy;
  }

  /** Due at this time, rounded up to a millisecond. A past time fires now. */
  public Task at(Instant dueTime) {
    Task copy = copy();
    copy.dueTime = requireNonNull(dueTime, "dueTime");
    copy.delay = null;
    return copy;
  }

  /**
   * Makes a series that does not drift, with an interval of at least 10 ms. It first fires at its
   * {@link #start}, or else one interval from now.
   */
  public Task every(Duration interval) {
    return series(rare().setInterval(Times.toProto(interval)));
  }

  /** Makes a series from a cron expression, such as {@code 0 9 * * MON-FRI}. */
  public Task cron(String expression) {
    return series(rare().setCron(Cron.newBuilder().setExpression(expression)));
  }

  /** The zone of a {@link #cron} expression. The default is UTC. */
  public Task zone(ZoneId zone) {
    Task copy = copy();
    copy.zone = requireNonNull(zone, "zone");
    return copy;
  }

  /** No occurrence of the series is before this. Those between it and now count as missed. */
  public Task start(Instant time) {
    return with(rare().setStartTime(Times.timestamp(time)));
  }

  /** No occurrence of the series is after this. */
  public Task end(Instant time) {
    return with(rare().setEndTime(Times.timestamp(time)));
  }

  /** What the series does about missed occurrences. The default is {@link Missed#ONCE}. */
  public Task missed(Missed policy) {
    return with(rare().setMissed(policy.proto));
  }

  /**
   * No attempt starts later than this after the due time: the task is {@link TaskState#EXPIRED}
   * instead, and a series goes on to its next occurrence.
   */
  public Task expireAfter(Duration lateness) {
    return with(rare().setExpireAfter(Times.toProto(lateness)));
  }

  /** Sets the payload to text of at most 256 KiB. */
  public Task text(String text) {
    Task copy = copy();
    copy.text = requireNonNull(text, "text");
    copy.data = null;
    return copy;
  }

  /** Sets the payload to a copy of at most 256 KiB. */
  public Task data(byte[] data) {
    Task copy = copy();
    copy.data = ByteString.copyFrom(data);
    copy.text = null;
    return copy;
  }

  /** Sets one header. Together they hold at most 8 KiB. */
  public Task header(String name, String value) {
    Task copy = copy();
    copy.headers =
        ImmutableMap.<String, String>builder().putAll(headers).put(name, value).buildKeepingLast();
    return copy;
  }

  /** What to do if the id is in use. The default is {@link IfExists#FAIL}. */
  public Task ifExists(IfExists policy) {
    Task copy = copy();
    copy.ifExists = requireNonNull(policy, "policy");
    return copy;
  }

  /**
   * Makes the application's own retries safe: for 10 minutes, adding this task with the same
   * request id gets the first answer and changes nothing. The SDK's retries are safe without it.
   */
  public Task requestId(String requestId) {
    Task copy = copy();
    copy.requestId = requireNonNull(requestId, "requestId");
    return copy;
  }

  /**
   * The API's request that adds this task to a queue.
   *
   * @throws IllegalArgumentException if it has a zone but no cron expression
   */
  public AddTaskRequest toRequest(String queue) {
    AddTaskRequest.Builder request =
        rare().setQueue(queue).setId(id).setIfExists(ifExists.proto).setRequestId(requestId);
    if (delay != null) {
      request.setDelay(Times.toProto(delay));
    } else if (dueTime != null) {
      request.setDueTime(Times.timestamp(dueTime));
    }
    if (zone != null) {
      checkArgument(request.hasCron(), "zone needs cron");
      request.getCronBuilder().setZone(zone.getId());
    }
    if (text != null) {
      request.setText(text);
    } else if (data != null) {
      request.setData(data);
    }
    if (!headers.isEmpty()) {
      request.putAllHeaders(headers);
    }
    return request.build();
  }

  @Override
  public String toString() {
    return "Task[" + id + "]";
  }

  private AddTaskRequest.Builder rare() {
    return rare == null ? AddTaskRequest.newBuilder() : rare.toBuilder();
  }

  private Task with(AddTaskRequest.Builder rare) {
    Task copy = copy();
    copy.rare = rare.build();
    return copy;
  }

  private Task series(AddTaskRequest.Builder rare) {
    Task copy = with(rare);
    copy.delay = null;
    copy.dueTime = null;
    return copy;
  }

  private Task copy() {
    Task copy = new Task(id);
    copy.delay = delay;
    copy.dueTime = dueTime;
    copy.text = text;
    copy.data = data;
    copy.headers = headers;
    copy.ifExists = ifExists;
    copy.zone = zone;
    copy.rare = rare;
    copy.requestId = requestId;
    return copy;
  }
}
