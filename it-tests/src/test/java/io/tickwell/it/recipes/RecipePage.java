package io.tickwell.it.recipes;

import static com.google.common.collect.MoreCollectors.onlyElement;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import io.tickwell.it.process.Checkout;
import java.nio.file.Files;
import java.util.List;
import java.util.regex.Pattern;

/** The code in docs/recipes.md. */
final class RecipePage {
  private RecipePage() {}

  static List<String> blocks(String language) {
    String page =
        assertDoesNotThrow(() -> Files.readString(Checkout.root().resolve("docs/recipes.md")));
    return Pattern.compile("```" + language + "\n(.*?)```", Pattern.DOTALL)
        .matcher(page)
        .results()
        .map(block -> block.group(1))
        .toList();
  }

  static String block(String language) {
    return blocks(language).stream().collect(onlyElement());
  }
}
