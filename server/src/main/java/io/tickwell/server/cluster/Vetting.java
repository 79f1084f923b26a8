package io.tickwell.server.cluster;

import io.tickwell.peer.v1.NodeStatus;
import java.util.Collection;

/**
 * Decides whether a node with an empty data directory is new, or has lost its disk. It cannot know
 * by itself, but every node records whom it has met before it relies on them.
 */
enum Vetting {
  NEW,
  EMPTIED,
  UNDECIDED;

  /**
   * @param answers the other founders that are answering
   */
  static Vetting of(String nodeId, int founders, Collection<NodeStatus> answers) {
    if (answers.stream().anyMatch(peer -> peer.getMetList().contains(nodeId))) {
      return EMPTIED;
    }
    boolean everyone = answers.size() == founders - 1;
    boolean founding =
        answers.size() + 1 > founders / 2
            && answers.stream().allMatch(peer -> peer.getMetCount() == 0);
    return everyone || founding ? NEW : UNDECIDED;
  }
}
