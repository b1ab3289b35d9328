package org.dbos4j.internal.client;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.dbos4j.DBOSException;
import org.dbos4j.internal.model.CallResult;
import org.dbos4j.internal.model.WaitCondition;

/// One wait in memory for a condition, registered with the [ConditionPoller].
public final class PendingWait {
  final WaitCondition condition;
  final CompletableFuture<WaitCondition.Match> match = new CompletableFuture<>();
  volatile CompletableFuture<Boolean> checked = new CompletableFuture<>();

  PendingWait(WaitCondition condition) {
    this.condition = condition;
  }

  public WaitCondition getCondition() {
    return condition;
  }

  /// Completes when the condition holds, and fails if the poller closes first.
  public CompletableFuture<WaitCondition.Match> getMatch() {
    return match;
  }

  /// Completes when the condition has been checked, whatever the result.
  public CompletableFuture<Boolean> getChecked() {
    return checked;
  }

  /// The result of a completed wait.
  public CallResult getResult() {
    try {
      return match.join().result();
    } catch (CompletionException e) {
      throw e.getCause() instanceof DBOSException closed ? closed : e;
    }
  }
}
