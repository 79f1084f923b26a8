package io.tickwell.server.leader.delivery;

import com.google.common.base.Suppliers;
import com.google.common.collect.Lists;
import io.tickwell.protocol.TaskKey;
import io.tickwell.protocol.Token;
import io.tickwell.server.leader.state.Job;
import io.tickwell.server.leader.state.LiveTask;
import io.tickwell.server.leader.state.ShardState;
import io.tickwell.server.leader.state.Tasks;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** A job made of stages that run in order, each after the one before has finished. */
final class Script implements Job {
  /** Acts on the task that a token names. The index is the token's place in its list. */
  interface TokenAction {
    void apply(int index, LiveTask task, Token token);
  }

  private final Deque<Job> stages = new ArrayDeque<>();
  private final ShardState state;

  Script(ShardState state) {
    this.state = state;
  }

  /** Skips the rest of the script unless the condition holds by then. */
  Script onlyIf(BooleanSupplier condition) {
    return then(
        () -> {
          if (!condition.getAsBoolean()) {
            stages.clear();
          }
        });
  }

  Script then(Runnable action) {
    stages.add(
        () -> {
          action.run();
          return true;
        });
    return this;
  }

  /** The tokens must have been checked. */
  Script eachToken(List<String> texts, TokenAction action) {
    for (int from = 0; from < texts.size(); from += Tasks.SLICE) {
      int start = from;
      List<Token> tokens = new ArrayList<>();
      stages.add(
          new Visit(
              () -> {
                texts
                    .subList(start, Math.min(texts.size(), start + Tasks.SLICE))
                    .forEach(text -> tokens.add(Token.decode(text)));
                return Lists.transform(tokens, Token::key);
              },
              (index, task) -> action.apply(start + index, task, tokens.get(index))));
    }
    return this;
  }

  /**
   * Visits the tasks that are in the collection when the stage starts, and still are in their turn.
   */
  Script eachTask(Supplier<Collection<LiveTask>> members, Consumer<LiveTask> action) {
    stages.add(
        new Visit(
            () -> members.get().stream().map(LiveTask::key).toList(),
            (index, task) -> {
              if (members.get().contains(task)) {
                action.accept(task);
              }
            }));
    return this;
  }

  /** Only a visit takes time, so a step has one of those and all the small stages around it. */
  @Override
  public boolean step() {
    int visits = 0;
    while (!stages.isEmpty() && state.journal().hasRoom()) {
      visits += stages.getFirst() instanceof Visit ? 1 : 0;
      if (visits > 1 || !stages.getFirst().step()) {
        break;
      }
      stages.poll();
    }
    return stages.isEmpty();
  }

  private final class Visit implements Job {
    private final Supplier<List<TaskKey>> keys;
    private final Tasks.Visitor visitor;
    private int next;

    Visit(Supplier<List<TaskKey>> keys, Tasks.Visitor visitor) {
      this.keys = Suppliers.memoize(keys::get);
      this.visitor = visitor;
    }

    @Override
    public boolean step() {
      next = state.tasks().visit(keys.get(), next, visitor);
      return next == keys.get().size();
    }
  }
}
