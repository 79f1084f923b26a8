package io.tickwell.client;

import com.google.common.collect.AbstractIterator;
import com.google.common.collect.Streams;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One part of a listing. A page before the last can be short, or even empty.
 *
 * @param items in the listing's order
 * @param nextToken asks for the next page; empty on the last
 */
public record Page<T>(List<T> items, String nextToken) {
  /** Whether the listing ends here. */
  public boolean isLast() {
    return nextToken.isEmpty();
  }

  /** The items from a token on. A page is read only once the one before is used up. */
  static <T> Stream<T> stream(String firstToken, Function<String, Page<T>> read) {
    return Streams.stream(
            new AbstractIterator<Page<T>>() {
              private @Nullable Page<T> page;

              @Override
              protected @Nullable Page<T> computeNext() {
                if (page != null && page.isLast()) {
                  return endOfData();
                }
                page = read.apply(page == null ? firstToken : page.nextToken());
                return page;
              }
            })
        .flatMap(page -> page.items().stream());
  }
}
