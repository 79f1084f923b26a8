package io.tickwell.client;

import io.tickwell.protocol.Times;
import io.tickwell.v1.RescheduleTaskRequest;
import java.time.Duration;
import java.time.Instant;

/** The new due time of a task that is {@linkplain TaskQueue#reschedule rescheduled}. */
public final class Due {
  final RescheduleTaskRequest schedule;

  private Due(RescheduleTaskRequest.Builder schedule) {
    this.schedule = schedule.build();
  }

  /** This long after the cluster takes the call, by the cluster's clock. */
  public static Due in(Duration delay) {
    return new Due(RescheduleTaskRequest.newBuilder().setDelay(Times.toProto(delay)));
  }

  /** At this time, rounded up to a millisecond. A past time fires now. */
  public static Due at(Instant time) {
    return new Due(RescheduleTaskRequest.newBuilder().setDueTime(Times.timestamp(time)));
  }
}
