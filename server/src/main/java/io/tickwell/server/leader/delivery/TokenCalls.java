package io.tickwell.server.leader.delivery;

import io.tickwell.peer.v1.ShardReply;
import io.tickwell.protocol.Times;
import io.tickwell.protocol.Token;
import io.tickwell.server.leader.state.Caller;
import io.tickwell.server.leader.state.Job;
import io.tickwell.server.leader.state.LiveTask;
import io.tickwell.server.leader.state.ShardState;
import io.tickwell.v1.AckRequest;
import io.tickwell.v1.ExtendRequest;
import io.tickwell.v1.FailRequest;
import io.tickwell.v1.SubscribeRequest;
import java.util.List;
import java.util.function.BiPredicate;

/** Turns Ack, Fail and Extend into jobs. */
public final class TokenCalls {
  private final ShardState state;
  private final Attempts attempts;

  public TokenCalls(ShardState state, Attempts attempts) {
    this.state = state;
    this.attempts = attempts;
  }

  public Job ack(AckRequest request, Caller caller) {
    return job(request.getTokensList(), attempts::ack, caller);
  }

  public Job fail(FailRequest request, Caller caller) {
    SubscribeRequest.Failure.Builder builder =
        SubscribeRequest.Failure.newBuilder()
            .setReason(request.getReason())
            .setGiveUp(request.getGiveUp())
            .setAbandoned(request.getAbandoned());
    if (request.hasRetryAfter()) {
      builder.setRetryAfter(request.getRetryAfter());
    }
    SubscribeRequest.Failure failure = builder.build();
    return job(
        request.getTokensList(), (task, token) -> attempts.fail(task, token, failure), caller);
  }

  public Job extend(ExtendRequest request, Caller caller) {
    long millis = Times.millis(request.getHold());
    return job(
        request.getTokensList(), (task, token) -> attempts.extend(task, token, millis), caller);
  }

  private Job job(List<String> tokens, BiPredicate<LiveTask, Token> settle, Caller caller) {
    ShardReply.Builder reply = ShardReply.newBuilder();
    return new Script(state)
        .eachToken(
            tokens,
            (index, task, token) -> {
              if (!settle.test(task, token)) {
                reply.addStaleTokens(tokens.get(index));
              }
            })
        .then(() -> state.journal().answer(() -> caller.reply(reply.build())));
  }
}
