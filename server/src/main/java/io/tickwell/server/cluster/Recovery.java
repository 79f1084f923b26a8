package io.tickwell.server.cluster;

import static java.util.Objects.requireNonNull;

import io.tickwell.peer.v1.NodeStatus;
import io.tickwell.replica.ReplicaSettings;
import io.tickwell.server.raft.Replica;
import io.tickwell.server.raft.storage.Quarantine;
import io.tickwell.server.raft.storage.ReplicaFiles;
import io.tickwell.server.raft.transport.Gatekeeper;
import io.tickwell.stored.v1.Progress;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps this node out of Raft wherever it may have forgotten something, and brings it back in. */
public final class Recovery implements Gatekeeper {
  private static final Logger LOG = LoggerFactory.getLogger(Recovery.class);

  private final DataDirectory data;
  private final Peers peers;
  private final Quarantine quarantine;
  private final List<Group> groups;
  private final Map<UUID, ReplicaFiles> files = new HashMap<>();
  private volatile boolean opened;

  /** Checks and repairs each replica's files. */
  public Recovery(DataDirectory data, Peers peers, ReplicaSettings settings) throws IOException {
    this.data = data;
    this.peers = peers;
    quarantine = new Quarantine(data.raft());
    groups = Group.of(data.record());
    for (Group group : groups) {
      quarantine.prepare(group.id(), group.members().size(), data.record().getSettled(), settings);
      files.put(group.id(), new ReplicaFiles(data.raft(), group.id()));
    }
  }

  @Override
  public String clusterId() throws IOException {
    if (!opened || !data.record().getSettled()) {
      throw new IOException("this node is not yet taking part");
    }
    return data.record().getMap().getClusterId();
  }

  @Override
  public void meet(String nodeId, String clusterId) throws IOException {
    String own = clusterId();
    boolean member =
        data.record().getMap().getMembersList().stream()
            .anyMatch(known -> known.getId().equals(nodeId));
    if (!member || (!own.isEmpty() && !clusterId.isEmpty() && !own.equals(clusterId))) {
      throw new IOException("the other node belongs to another cluster");
    }
    if (!data.record().getMetList().contains(nodeId)) {
      data.update(record -> record.getMetList().contains(nodeId) ? record : record.addMet(nodeId));
    }
  }

  @Override
  public void requireVoter(UUID group) throws IOException {
    if (quarantine.fence(group) != null) {
      throw new IOException("this replica is being rebuilt");
    }
  }

  @Override
  public void requireFollower(UUID group, long term) throws IOException {
    Long fence = quarantine.fence(group);
    if (fence != null && term <= fence) {
      throw new IOException("this replica is being rebuilt, and needs a newer leader");
    }
  }

  List<Group> groups() {
    return groups;
  }

  /** Call once every group's directory exists, so that a missing one will mean a loss. */
  void opened() throws IOException {
    opened = true;
    if (!Quarantine.appliesTo(data.record().getFoundersCount())) {
      data.update(record -> record.setSettled(true));
    }
  }

  /** Why this node takes no full part, if it does not. */
  Optional<String> obstacle() {
    if (!data.record().getSettled()) {
      return Optional.of(
          "the data directory is empty, so the other nodes must first say whether this node is new");
    }
    return groups.stream()
        .filter(group -> quarantine.fence(group.id()) != null)
        .findFirst()
        .map(
            group ->
                "this node's copy of %s is being rebuilt, which needs its other nodes up"
                    .formatted(group.name()));
  }

  void describe(NodeStatus.Builder status, Function<Group, Replica> replicas) {
    status.addAllMet(data.record().getMetList());
    // Read before the fences, which are set before it.
    boolean settled = data.record().getSettled();
    for (Group group : groups) {
      Long fence = quarantine.fence(group.id());
      if (fence != null) {
        status.putFences(group.name(), fence);
      } else if (settled) {
        status.putTerms(group.name(), replicas.apply(group).term());
      }
    }
  }

  /** Takes the next steps that what the other nodes last said allows. */
  void advance(Function<Group, Replica> replicas) throws IOException {
    if (!data.record().getSettled()) {
      vet();
    }
    for (Group group : groups) {
      Long fence = quarantine.fence(group.id());
      if (fence != null && fence == Quarantine.UNKNOWN) {
        learnFence(group);
      } else if (fence != null && replicas.apply(group).appliedTerm() > fence) {
        quarantine.lift(group.id());
        LOG.info("this node's copy of {} is rebuilt", group.name());
      } else if (replicas.apply(group).isLeader() && hasLaggard(group)) {
        // Ratis retries an entry that it cannot read for ever, and the follower would never know.
        files(group).inspectLog();
      }
    }
    noteProgress(replicas);
  }

  /** Lets the next start tell whether a log has lost its end. */
  void noteProgress(Function<Group, Replica> replicas) throws IOException {
    for (Group group : groups) {
      Progress applied = replicas.apply(group).rows().progress();
      if (applied.getTerm() > 0) {
        files(group).noteApplied(applied.getIndex());
      }
    }
  }

  private ReplicaFiles files(Group group) {
    return requireNonNull(files.get(group.id()));
  }

  /** False unless every other replica is whole, since this one could not be rebuilt otherwise. */
  private boolean hasLaggard(Group group) {
    List<NodeStatus> whole = wholePeers(group);
    return whole.size() == group.members().size() - 1
        && !whole.stream().allMatch(NodeStatus::getCaughtUp);
  }

  private List<NodeStatus> wholePeers(Group group) {
    return peers.statuses().stream().filter(peer -> peer.containsTerms(group.name())).toList();
  }

  private void vet() throws IOException {
    Vetting verdict =
        Vetting.of(data.record().getNodeId(), data.record().getFoundersCount(), peers.statuses());
    if (verdict == Vetting.EMPTIED) {
      LOG.warn(
          "the data directory is empty, but the cluster knows this node; rebuilding it from its peers");
      for (Group group : groups) {
        quarantine.mark(group.id(), group.members().size());
      }
    }
    if (verdict != Vetting.UNDECIDED) {
      data.update(record -> record.setSettled(true));
    }
  }

  /** Enough peers must answer to include one from any majority that this replica was part of. */
  private void learnFence(Group group) {
    LongSummaryStatistics terms =
        wholePeers(group).stream()
            .mapToLong(peer -> peer.getTermsOrThrow(group.name()))
            .summaryStatistics();
    int members = group.members().size();
    if (terms.getCount() >= members - members / 2) {
      quarantine.setFence(group.id(), terms.getMax());
    }
  }
}
