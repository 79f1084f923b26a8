package io.tickwell.it.cluster;

import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What a node's Raft directory shows of each group. */
final class RaftFiles {
  private static final Pattern SEGMENT = Pattern.compile("log_(?:inprogress_)?(\\d+)(?:-\\d+)?");

  private final File directory;

  RaftFiles(Path data) {
    directory = data.resolve("raft").toFile();
  }

  List<String> groups() {
    return Stream.of(directory.list())
        .filter(name -> new File(directory, name + "/current").exists())
        .toList();
  }

  /** The lowest and highest of the indexes at which the group's log segments start. */
  LongSummaryStatistics segmentStarts(String group) {
    return Stream.of(new File(directory, group + "/current").list())
        .map(SEGMENT::matcher)
        .filter(Matcher::matches)
        .mapToLong(name -> Long.parseLong(name.group(1)))
        .summaryStatistics();
  }

  boolean hasSnapshot(String group) {
    return new File(directory, group + "/sm").list().length > 0;
  }
}
