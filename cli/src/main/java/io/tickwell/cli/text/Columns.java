package io.tickwell.cli.text;

import com.google.common.base.Strings;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Rows of text, lined up. */
public final class Columns {
  private static final int GAP = 2;

  private final List<List<String>> rows = new ArrayList<>();
  private final Map<Integer, Integer> widths = new HashMap<>();

  public void add(Object... cells) {
    rows.add(Stream.of(cells).map(String::valueOf).toList());
  }

  /** Gives the lines and forgets their rows, for a table printed in parts. Columns never narrow. */
  public List<String> drain() {
    List<String> lines = lines();
    rows.clear();
    return lines;
  }

  public List<String> lines() {
    for (List<String> row : rows) {
      for (int column = 0; column < row.size(); column++) {
        widths.merge(column, row.get(column).length() + GAP, Math::max);
      }
    }
    return rows.stream().map(this::line).toList();
  }

  private String line(List<String> row) {
    StringBuilder line = new StringBuilder();
    for (int column = 0; column < row.size(); column++) {
      line.append(Strings.padEnd(row.get(column), widths.getOrDefault(column, 0), ' '));
    }
    return line.toString().stripTrailing();
  }
}
