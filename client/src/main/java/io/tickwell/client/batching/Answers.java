package io.tickwell.client.batching;

import com.google.protobuf.Message;
import io.tickwell.client.routing.CallFailure;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** The result or the failure of each of a list of calls. */
public final class Answers<R> {
  private final Class<R> type;
  private final Object[] slots;
  private final AtomicInteger missing;
  private final CompletableFuture<Answers<R>> complete = new CompletableFuture<>();

  Answers(Class<R> type, int size) {
    this.type = type;
    slots = new Object[size];
    missing = new AtomicInteger(size);
    if (size == 0) {
      complete.complete(this);
    }
  }

  /** Why the call at this position failed, or null if it has a result. */
  public @Nullable CallFailure failure(int position) {
    return slots[position] instanceof CallFailure failure ? failure : null;
  }

  /** The result of the call at this position, or its failure thrown. */
  public R result(int position) {
    CallFailure failure = failure(position);
    if (failure != null) {
      throw failure;
    }
    return type.cast(slots[position]);
  }

  CompletableFuture<Answers<R>> whenComplete() {
    return complete;
  }

  void succeed(int position, Message result) {
    fill(position, result);
  }

  void fail(int position, CallFailure failure) {
    fill(position, failure);
  }

  private void fill(int position, Object answer) {
    slots[position] = answer;
    if (missing.decrementAndGet() == 0) {
      complete.complete(this);
    }
  }
}
