package io.tickwell.server.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import io.tickwell.protocol.TaskKey;
import io.tickwell.protocol.Times;
import io.tickwell.stored.v1.Verdict;
import io.tickwell.v1.AddTaskRequest;
import io.tickwell.v1.AddTaskResponse;
import io.tickwell.v1.CancelTaskResponse;
import io.tickwell.v1.Firing;
import io.tickwell.v1.Task;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;

/** Checks each promise against what callers and handlers saw, as it happens. */
final class Promises implements Witness {
  /** One run of a handler. */
  final class Run implements Handling {
    private final Firing firing;
    private boolean ended;
    private boolean succeeded;

    private Run(Firing firing) {
      this.firing = firing;
    }

    @Override
    public void end(boolean success) {
      ended = true;
      succeeded = success;
      world.trace("ends %s: %s", name(firing), success);
      unfinished.remove(TaskKey.of(firing.getQueue(), firing.getId()), this);
    }
  }

  private static final class Generation {
    final List<Run> runs = new ArrayList<>();
    AddTaskRequest request;
    long dueTime;
    boolean cancelled;
    boolean cancelledLate;
    boolean replacedLiveTask;

    /** A run on the same id that was under way when this generation was CANCELLED. */
    Run runningAtCancel;
  }

  private final NavigableMap<Long, Generation> generations = new TreeMap<>();
  private final Map<TaskKey, Long> newest = new HashMap<>();
  private final Map<TaskKey, Run> unfinished = new LinkedHashMap<>();

  private final World world;

  /** Whether a worker has failed, or pulled. No fault of a node or the network sets this. */
  private boolean repeatsExcused;

  private int runs;

  Promises(World world) {
    this.world = world;
  }

  int runs() {
    return runs;
  }

  /** The ids whose handlers are running, or were when their worker died. */
  List<TaskKey> running() {
    return List.copyOf(unfinished.keySet());
  }

  boolean wereRepeatsExcused() {
    return repeatsExcused;
  }

  @Override
  public void excuseRepeats() {
    repeatsExcused = true;
  }

  void added(AddTaskRequest request, Verdict verdict) {
    world.trace(
        "add %s/%s: %s, generation %d",
        request.getQueue(), request.getId(), verdict.getAdded(), verdict.getGeneration());
    Generation generation = generation(verdict.getGeneration());
    generation.dueTime = Math.max(generation.dueTime, verdict.getDueTime());
    if (verdict.getAdded() == AddTaskResponse.Outcome.CREATED
        || verdict.getAdded() == AddTaskResponse.Outcome.REPLACED) {
      assertThat(generation.request).as("a generation is never reused").isNull();
      generation.request = request;
      generation.replacedLiveTask =
          verdict.getAdded() == AddTaskResponse.Outcome.REPLACED
              && Set.of(Task.State.SCHEDULED, Task.State.FIRING)
                  .contains(verdict.getPreviousState());
      newest.merge(
          TaskKey.of(request.getQueue(), request.getId()), verdict.getGeneration(), Math::max);
    }
  }

  void cancelled(TaskKey key, Verdict verdict) {
    world.trace("cancel of generation %d: %s", verdict.getGeneration(), verdict.getCancelled());
    if (verdict.getCancelled() == CancelTaskResponse.Outcome.CANCELLED) {
      Generation generation = generation(verdict.getGeneration());
      generation.cancelled = true;
      generation.runningAtCancel = unfinished.get(key);
      for (Run run : generation.runs) {
        assertThat(run.ended && !run.succeeded)
            .as("CANCELLED, but %s ran", name(run.firing))
            .isTrue();
      }
    } else if (verdict.getCancelled() == CancelTaskResponse.Outcome.ALREADY_FIRING) {
      generation(verdict.getGeneration()).cancelledLate = true;
    }
  }

  @Override
  public Run started(Firing firing) {
    String name = name(firing);
    world.trace("starts %s", name);
    Generation generation = generation(firing.getGeneration());
    assertThat(world.micros() / 1000)
        .as("%s is early", name)
        .isGreaterThanOrEqualTo(Times.millis(firing.getDueTime()));
    assertThat(generation.cancelled).as("%s runs after CANCELLED", name).isFalse();
    for (Run earlier : generation.runs) {
      assertThat(firing.getFiringId()).isEqualTo(earlier.firing.getFiringId());
      assertThat(firing.getRedelivered() || earlier.firing.getRedelivered())
          .as("two runs of %s lack redelivered", name)
          .isTrue();
      if (!repeatsExcused) {
        assertThat(
                earlier.ended
                    && !earlier.succeeded
                    && earlier.firing.getAttempt() < firing.getAttempt())
            .as("%s is doubled", name)
            .isTrue();
      }
    }
    Run run = new Run(firing);
    Run overlapped = unfinished.put(TaskKey.of(firing.getQueue(), firing.getId()), run);
    assertThat(overlapped == null || repeatsExcused)
        .as("%s overlaps an older generation", name)
        .isTrue();
    generation.runs.add(run);
    runs++;
    return run;
  }

  /** Call once every request is answered and nothing is left to fire. */
  void checkAtRest() {
    generations.forEach(
        (number, generation) -> {
          assertThat(generation.request == null && !generation.runs.isEmpty())
              .as("generation %d ran, but no add was told of it", number)
              .isFalse();
          if (generation.runningAtCancel != null && generation.replacedLiveTask) {
            assertThat(generation.runningAtCancel.firing.getGeneration())
                .as("CANCELLED while the generation that %d replaced was running", number)
                .isNotEqualTo(Iterables.getLast(forebears(number)));
          }
          for (Run run : generation.runs) {
            assertThat(run.firing.getData().size())
                .as("payload of %s", name(run.firing))
                .isIn(payloadSizes(number));
            assertThat(Times.millis(run.firing.getDueTime()))
                .as("due time of %s", name(run.firing))
                .isEqualTo(generation.dueTime);
          }
        });
    for (long number : newest.values()) {
      Generation generation = generation(number);
      assertThat(
              generation.cancelled
                  || generation.cancelledLate
                  || generation.runs.stream().anyMatch(run -> run.succeeded))
          .as("generation %d is lost", number)
          .isTrue();
    }
  }

  /** An EXTEND of a task that may have run starts a generation with the payload that it had. */
  private List<Integer> payloadSizes(long number) {
    AddTaskRequest request = generations.get(number).request;
    List<Integer> sizes = new ArrayList<>(List.of(request.getData().size()));
    if (request.getIfExists() == AddTaskRequest.IfExists.EXTEND) {
      forebears(number)
          .forEach(older -> sizes.add(generations.get(older).request.getData().size()));
    }
    return sizes;
  }

  /** The earlier generations of the same id, oldest first. */
  private List<Long> forebears(long number) {
    AddTaskRequest request = generations.get(number).request;
    return generations.headMap(number, false).entrySet().stream()
        .filter(older -> older.getValue().request.getQueue().equals(request.getQueue()))
        .filter(older -> older.getValue().request.getId().equals(request.getId()))
        .map(Map.Entry::getKey)
        .toList();
  }

  private Generation generation(long number) {
    return generations.computeIfAbsent(number, unused -> new Generation());
  }

  private static String name(Firing firing) {
    return "%s/%s generation %d attempt %d%s"
        .formatted(
            firing.getQueue(),
            firing.getId(),
            firing.getGeneration(),
            firing.getAttempt(),
            firing.getRedelivered() ? " (redelivered)" : "");
  }
}
