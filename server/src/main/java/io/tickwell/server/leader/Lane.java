package io.tickwell.server.leader;

import static java.util.Objects.requireNonNull;

import io.tickwell.server.leader.state.Job;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;

/** Jobs that wait for the leader. Each line runs its own in order, and the lines take turns. */
final class Lane {
  private final Map<String, Deque<Job>> lines = new HashMap<>();
  private final Deque<String> turns = new ArrayDeque<>();

  /** Adds a job to the only line. */
  void add(Job job) {
    add("", job);
  }

  void add(String line, Job job) {
    if (!lines.containsKey(line)) {
      turns.add(line);
    }
    lines.computeIfAbsent(line, unused -> new ArrayDeque<>(2)).add(job);
  }

  boolean has(String line) {
    return lines.containsKey(line);
  }

  boolean isEmpty() {
    return turns.isEmpty();
  }

  /** Gives the next line's first job a step. */
  void step() {
    String line = turns.remove();
    Deque<Job> jobs = requireNonNull(lines.get(line));
    if (jobs.getFirst().step()) {
      jobs.remove();
    }
    if (jobs.isEmpty()) {
      lines.remove(line);
    } else {
      turns.add(line);
    }
  }
}
