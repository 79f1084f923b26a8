package io.tickwell.server.leader;

import static org.assertj.core.api.Assertions.assertThat;

import io.tickwell.server.leader.state.Job;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class LaneTest {
  private final Lane lane = new Lane();
  private final List<String> finished = new ArrayList<>();

  @Test
  void aLongJobHoldsUpItsOwnLineAndNoOther() {
    lane.add("backlog", job("long", 100));
    lane.add("backlog", job("behind it", 1));
    lane.add("other", job("first", 1));
    lane.add("other", job("second", 2));

    while (!lane.isEmpty()) {
      lane.step();
    }

    assertThat(finished).containsExactly("first", "second", "long", "behind it");
  }

  private Job job(String name, int steps) {
    AtomicInteger left = new AtomicInteger(steps);
    return () -> left.decrementAndGet() == 0 && finished.add(name);
  }
}
