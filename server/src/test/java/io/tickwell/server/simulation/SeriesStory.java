package io.tickwell.server.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import io.tickwell.protocol.Times;
import io.tickwell.v1.AddTaskRequest;
import io.tickwell.v1.AddTaskRequest.Missed;
import io.tickwell.v1.Firing;
import io.tickwell.v1.Task;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;

/**
 * Series keep to their grids and run each occurrence once at most, also when they are added again.
 */
final class SeriesStory extends Story {
  private static final long LENGTH_MILLIS = 30_000;

  private final Map<String, AddTaskRequest> series = new LinkedHashMap<>();
  private final Map<String, Long> latest = new HashMap<>();

  SeriesStory(SimulatedCluster cluster) {
    super(cluster);
  }

  @Override
  void begin() {
    long start = (cluster.millis() / 1000 + 1) * 1000;
    for (int i = 0; i < 9; i++) {
      AddTaskRequest.Builder task =
          newTask()
              .setMissed(Missed.forNumber(i % 3))
              .setStartTime(Times.timestamp(start))
              .setEndTime(Times.timestamp(start + LENGTH_MILLIS))
              .setIfExists(AddTaskRequest.IfExists.REPLACE);
      if (i < 3) {
        task.getCronBuilder().setExpression("* * * * * *");
      } else {
        task.setInterval(span(world.pick(List.of(300, 2000))));
      }
      series.put(task.getId(), task.build());
      cluster.add(task, verdict -> assertThat(verdict.hasAdded()).isTrue());
    }
    world.nowAndThen(
        700 * World.MILLI,
        () -> {
          AddTaskRequest again = world.pick(List.copyOf(series.values()).subList(6, 9));
          if (cluster.millis() < start + LENGTH_MILLIS / 2) {

            cluster.add(again.toBuilder(), verdict -> {});
          }
        });
  }

  @Override
  void check(Firing firing) {
    AddTaskRequest task = series.get(firing.getId());
    long due = Times.millis(firing.getDueTime());
    assertThat(grid(task).anyMatch(time -> time == due))
        .as("%s is on its grid", task.getId())
        .isTrue();
    List<Firing> earlier = succeeded.get(task.getId());
    if (!repeatsExcused) {
      assertThat(due)
          .as("%s goes back", task.getId())
          .isGreaterThanOrEqualTo(latest.getOrDefault(task.getId(), 0L));
      assertThat(earlier)
          .as("an occurrence of %s is doubled", task.getId())
          .noneMatch(run -> run.getDueTime().equals(firing.getDueTime()));
    }
    assertThat(earlier)
        .as("occurrences share a firing_id")
        .noneMatch(
            run ->
                run.getFiringId().equals(firing.getFiringId())
                    && !run.getDueTime().equals(firing.getDueTime()));
    latest.put(task.getId(), due);
  }

  @Override
  void checkAtRest() {
    for (AddTaskRequest task : series.values()) {
      List<Long> ran =
          succeeded.get(task.getId()).stream().map(run -> Times.millis(run.getDueTime())).toList();
      if (task.getMissed() == Missed.ALL) {
        assertThat(ran).containsAll(grid(task).boxed().toList());
      }
    }
    assertThat(
            Iterables.concat(
                cluster.list(QUEUE, Task.State.DONE), cluster.list(QUEUE, Task.State.EXPIRED)))
        .containsExactlyInAnyOrderElementsOf(series.keySet());
  }

  private static LongStream grid(AddTaskRequest task) {
    long step = task.hasCron() ? 1000 : Times.millis(task.getInterval());
    return LongStream.iterate(
        Times.millis(task.getStartTime()),
        time -> time <= Times.millis(task.getEndTime()),
        time -> time + step);
  }
}
