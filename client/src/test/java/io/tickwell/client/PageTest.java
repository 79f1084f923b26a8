package io.tickwell.client;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PageTest {
  private final Map<String, Page<Integer>> pages =
      Map.of(
          "", new Page<>(List.of(1, 2), "empty"),
          "empty", new Page<>(List.of(), "last"),
          "last", new Page<>(List.of(3), ""));
  private final List<String> read = new ArrayList<>();

  @Test
  void aStreamGoesOnPastAnEmptyPage() {
    assertThat(stream()).containsExactly(1, 2, 3);
    assertThat(read).containsExactly("", "empty", "last");
  }

  @Test
  void aPageIsReadOnlyWhenItIsNeeded() {
    Iterator<Integer> items = stream().iterator();
    assertThat(read).isEmpty();

    assertThat(List.of(items.next(), items.next())).containsExactly(1, 2);
    assertThat(stream().limit(2)).containsExactly(1, 2);

    assertThat(read).containsExactly("", "");
  }

  private Stream<Integer> stream() {
    return Page.stream(
        "",
        token -> {
          read.add(token);
          return pages.get(token);
        });
  }
}
