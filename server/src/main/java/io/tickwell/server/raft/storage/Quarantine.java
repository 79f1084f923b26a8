package io.tickwell.server.raft.storage;

import io.tickwell.replica.ReplicaSettings;
import io.tickwell.replica.disk.DamageException;
import io.tickwell.replica.disk.Directories;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The replicas that have lost state, and so may have forgotten a vote or a confirmed entry.
 *
 * <p>Such a replica neither votes nor stands. It learns its <em>fence</em>, the highest term that
 * its peers have reached, and follows only a leader of a later term: that one was elected without
 * it, so holds every committed entry. Having applied an entry of that term, it is whole again.
 */
public final class Quarantine {
  /** The fence of a replica that has yet to hear from its peers. */
  public static final long UNKNOWN = Long.MAX_VALUE;

  private static final Logger LOG = LoggerFactory.getLogger(Quarantine.class);

  private final Map<UUID, Long> fences = new ConcurrentHashMap<>();
  private final Path storage;

  public Quarantine(Path storage) {
    this.storage = storage;
  }

  /** In a smaller group, every election and commit needs the other member, which forgot nothing. */
  public static boolean appliesTo(int members) {
    return members > 2;
  }

  /**
   * Gets a group's directory ready for Ratis. A damaged replica is set aside, to be rebuilt.
   *
   * @param used whether this node has ever taken part in the cluster
   * @throws IOException if it is damaged and has no peer
   */
  public void prepare(UUID group, int members, boolean used, ReplicaSettings settings)
      throws IOException {
    ReplicaFiles files = new ReplicaFiles(storage, group);
    Path root = files.root();
    boolean marked = Files.exists(marker(group));
    try {
      if (members > 1 && Files.exists(root.resolve(DamageException.MARKER))) {
        throw new DamageException("corruption was found in " + root);
      }
      files.repair(used && !marked, settings);
    } catch (DamageException e) {
      if (members == 1) {
        throw new IOException("the data is damaged, and there is no other copy: " + e.getMessage());
      }
      LOG.warn("{}; rebuilding this replica from its peers", e.getMessage());
      mark(group, members);
      setAside(root, group);
    }
    if (marked) {
      fences.put(group, UNKNOWN);
    }
  }

  /** Quarantines a replica until {@link #lift}, also across restarts. */
  public void mark(UUID group, int members) throws IOException {
    if (appliesTo(members)) {
      Files.write(marker(group), new byte[0]);
      Directories.sync(storage);
      fences.put(group, UNKNOWN);
    }
  }

  /** Null unless the replica is in quarantine. */
  public @Nullable Long fence(UUID group) {
    return fences.get(group);
  }

  public void setFence(UUID group, long term) {
    fences.replace(group, term);
  }

  public void lift(UUID group) throws IOException {
    Files.delete(marker(group));
    Directories.sync(storage);
    fences.remove(group);
    Directories.deleteTree(aside(group));
  }

  /** Keeps the damaged files until the rebuild is over, in case the peers turn out to be worse. */
  private void setAside(Path root, UUID group) throws IOException {
    if (Files.exists(root) && !Files.exists(aside(group))) {
      Files.createDirectories(aside(group).getParent());
      Files.move(root, aside(group));
    }
    Directories.deleteTree(root);
  }

  private Path marker(UUID group) {
    return storage.resolve(group + ".rebuilding");
  }

  private Path aside(UUID group) {
    return storage.resolveSibling("damaged").resolve(group.toString());
  }
}
