package io.tickwell.it.recipes;

import static com.google.common.collect.MoreCollectors.onlyElement;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import io.tickwell.it.process.Checkout;
import java.io.File;
import java.io.IOException;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.tools.ToolProvider;

/** An instance of one of the page's classes. */
record Recipe(Object instance) {
  /** Compiles each of the page's classes, with its imports, against the distribution. */
  static URLClassLoader compileAll(Path directory) throws IOException {
    List<String> blocks = RecipePage.blocks("java");
    List<String> arguments = new ArrayList<>(List.of("-proc:none", "-cp", distributionJars()));
    for (String block : blocks.subList(1, blocks.size())) {
      String name = block.replaceFirst("(?s)^public class (\\w+).*", "$1");
      arguments.add(
          Files.writeString(directory.resolve(name + ".java"), blocks.get(0) + block).toString());
    }
    int status =
        ToolProvider.getSystemJavaCompiler()
            .run(null, null, null, arguments.toArray(String[]::new));
    assertThat(status).as("javac's exit status").isZero();
    return new URLClassLoader(new URL[] {directory.toUri().toURL()}, Recipe.class.getClassLoader());
  }

  static Recipe create(ClassLoader page, String name, Object... arguments) {
    return new Recipe(
        assertDoesNotThrow(() -> page.loadClass(name).getConstructors()[0].newInstance(arguments)));
  }

  Object call(String name, Object... arguments) {
    Method method =
        Stream.of(instance.getClass().getDeclaredMethods())
            .filter(each -> each.getName().equals(name))
            .collect(onlyElement());
    return assertDoesNotThrow(() -> method.invoke(instance, arguments));
  }

  private static String distributionJars() throws IOException {
    try (Stream<Path> files = Files.list(Checkout.distribution().resolve("lib"))) {
      return files
          .map(Path::toString)
          .filter(file -> file.endsWith(".jar"))
          .collect(Collectors.joining(File.pathSeparator));
    }
  }
}
