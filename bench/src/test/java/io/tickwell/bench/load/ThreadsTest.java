package io.tickwell.bench.load;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class ThreadsTest {
  @Test
  @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void oneFailureEndsLoopsThatWouldRunForEver() {
    RuntimeException failure = new IllegalStateException("refused");
    AtomicInteger steps = new AtomicInteger();
    Threads.Step step =
        () -> {
          if (steps.incrementAndGet() == 100) {
            throw failure;
          }
          return true;
        };
    assertThatThrownBy(() -> Threads.repeat(3, step)).isSameAs(failure);
  }
}
