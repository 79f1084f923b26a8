package io.tickwell.it.process;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;

/** What a program printed, and its exit status. */
public record Finished(List<String> command, int status, String out, String err) {
  /** The standard output, failing unless the status is 0. */
  public String output() {
    assertEquals(0, status, this::toString);
    return out;
  }
}
