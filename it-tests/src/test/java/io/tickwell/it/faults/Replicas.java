package io.tickwell.it.faults;

import static com.google.common.base.Preconditions.checkState;

import io.tickwell.it.history.Contents;
import io.tickwell.replica.ReplicaSettings;
import io.tickwell.replica.ReplicaStateMachine;
import io.tickwell.replica.disk.RocksRows;
import io.tickwell.replica.disk.RocksSettings;
import io.tickwell.replica.memory.LayeredRows;
import io.tickwell.stored.v1.LogEntry;
import java.io.IOException;
import java.nio.file.Path;
import org.apache.ratis.proto.RaftProtos.LogEntryProto;

/** Compares what dead nodes have stored: each replica's latest snapshot, with its log replayed. */
final class Replicas {
  private final Lab lab;
  private final ReplicaSettings settings;

  private Replicas(Lab lab, RocksSettings rocks) {
    this.lab = lab;
    settings = new ReplicaSettings(rocks, Long.MAX_VALUE);
  }

  /** Reports each difference as a problem, and gives the number of rows in one copy. */
  static long compare(Lab lab) throws IOException {
    long rows = 0;
    try (RocksSettings rocks = new RocksSettings(lab.directory().resolve("mounts/lib"), 32 << 20)) {
      for (String group :
          lab.hosts().stream()
              .flatMap(host -> host.files().groups().stream())
              .distinct()
              .toList()) {
        rows += new Replicas(lab, rocks).compare(group);
      }
    }
    return rows;
  }

  /** The cluster was idle when it died, so every log must lead to the same rows. */
  private int compare(String group) throws IOException {
    Host first = lab.hosts().get(0);
    Contents expected = read(first, group);
    for (Host other : lab.others(first)) {
      expected
          .difference(read(other, group))
          .ifPresent(
              what ->
                  lab.problem(
                      "%s and %s differ in group %s: %s".formatted(first, other, group, what)));
    }
    return expected.size();
  }

  private Contents read(Host host, String group) throws IOException {
    Path root = host.files().root(group);
    // This also leaves the snapshot in place as the live database.
    long index = ReplicaStateMachine.checkSnapshot(root, settings);
    try (RocksRows snapshot = new RocksRows(root.resolve("rows"), settings.rocks())) {
      LayeredRows rows = new LayeredRows(snapshot, snapshot.progress());
      for (Path segment : host.files().segments(group)) {
        for (LogEntryProto entry : LogFiles.entries(segment)) {
          if (entry.getIndex() > index) {
            checkState(entry.getIndex() == ++index, "%s lacks entry %s", segment, index);
            if (entry.hasStateMachineLogEntry()) {
              rows.apply(
                  entry.getTerm(),
                  index,
                  LogEntry.parseFrom(entry.getStateMachineLogEntry().getLogData().toByteArray()));
            }
          }
        }
      }
      return Contents.of(rows, rows.progress());
    }
  }
}
