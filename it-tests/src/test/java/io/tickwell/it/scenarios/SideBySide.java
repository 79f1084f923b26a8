package io.tickwell.it.scenarios;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.function.Executable;

/** Runs tests at once, for a {@code @TestFactory} whose tests spend their time waiting. */
public final class SideBySide {
  private final List<DynamicTest> tests = new ArrayList<>();

  /** Starts a test on a thread of its own. */
  public SideBySide run(String name, Executable test) {
    CompletableFuture<Optional<Throwable>> failure =
        CompletableFuture.supplyAsync(
            () -> failureOf(test), task -> new Thread(task, name).start());
    tests.add(
        DynamicTest.dynamicTest(
            name,
            () -> {
              Optional<Throwable> thrown = failure.get();
              if (thrown.isPresent()) {
                throw thrown.get();
              }
            }));
    return this;
  }

  /** Each waits for its thread, and passes, fails or is skipped as that did. */
  public List<DynamicTest> tests() {
    return tests;
  }

  private static Optional<Throwable> failureOf(Executable test) {
    try {
      test.execute();
      return Optional.empty();
    } catch (Throwable failure) {
      return Optional.of(failure);
    }
  }
}
