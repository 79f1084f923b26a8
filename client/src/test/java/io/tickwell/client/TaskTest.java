package io.tickwell.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.tickwell.v1.AddTaskRequest;
import io.tickwell.v1.AddTaskRequest.ScheduleCase;
import java.time.Duration;
import java.time.ZoneId;
import org.junit.jupiter.api.Test;

class TaskTest {
  private static final Duration HOUR = Duration.ofHours(1);
  private static final ZoneId PARIS = ZoneId.of("Europe/Paris");

  private final Task task = Task.withId("a");

  @Test
  void theLastScheduleCounts() {
    assertThat(schedule(task.in(HOUR).every(HOUR))).isEqualTo(ScheduleCase.INTERVAL);
    assertThat(schedule(task.every(HOUR).cron("@daily"))).isEqualTo(ScheduleCase.CRON);
    assertThat(schedule(task.cron("@daily").in(HOUR).expireAfter(HOUR)))
        .isEqualTo(ScheduleCase.DELAY);
    assertThat(schedule(task)).isEqualTo(ScheduleCase.SCHEDULE_NOT_SET);
  }

  @Test
  void aZoneGoesWithACronExpressionInEitherOrder() {
    AddTaskRequest request = task.zone(PARIS).cron("@daily").toRequest("q");

    assertThat(request.getCron().getZone()).isEqualTo("Europe/Paris");
    assertThat(task.cron("@daily").zone(PARIS).toRequest("q")).isEqualTo(request);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> task.every(HOUR).zone(PARIS).toRequest("q"))
        .withMessage("zone needs cron");
  }

  private static ScheduleCase schedule(Task task) {
    return task.toRequest("q").getScheduleCase();
  }
}
