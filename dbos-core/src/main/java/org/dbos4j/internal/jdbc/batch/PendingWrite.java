package org.dbos4j.internal.jdbc.batch;

import module java.base;

import org.dbos4j.DBOSException;
import org.jspecify.annotations.Nullable;

/// One item of a group commit. It must be safe to send again after a lost reply.
public abstract class PendingWrite {
  private final CompletableFuture<Boolean> done = new CompletableFuture<>();
  boolean failedBefore;
  boolean inDoubt;
  boolean isolated;

  /// The share of [GroupCommitter#MAX_ROWS] that this write uses.
  protected int getRowWeight() {
    return 1;
  }

  /// The length of the user data that this write carries.
  protected long getCharCount() {
    return 0;
  }

  /// Whether to keep retrying after an error that an operator can fix, instead of failing.
  protected boolean retriesNonTransientErrors() {
    return true;
  }

  /// Whether an earlier attempt failed, so its rows may already exist.
  public final boolean isRetry() {
    return failedBefore;
  }

  /// Whether an earlier attempt may have committed, or may still commit.
  public final boolean isInDoubt() {
    return inDoubt;
  }

  /// Runs a short internal callback on the committing thread. Its argument is null after a commit.
  public final void onCompletion(Consumer<@Nullable DBOSException> action) {
    var _ =
        done.whenComplete((_, failure) -> {
          try {
            action.accept((DBOSException) failure);
          } catch (RuntimeException | Error e) {
            GroupCommitter.log.error("The completion callback of a write failed", e);
          }
        });
  }

  /// Waits for the commit and ignores interrupts.
  public final void awaitUninterruptibly() {
    try {
      done.join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof DBOSException failure ? failure : e;
    }
  }

  /// Waits for the commit on a user's thread.
  public final void awaitInterruptibly() {
    try {
      done.get();
    } catch (ExecutionException e) {
      awaitUninterruptibly();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new DBOSException(
          "Interrupted while waiting for a write, which may still be committed.", e);
    }
  }

  final boolean isDone() {
    return done.isDone();
  }

  final void complete() {
    done.complete(true);
  }

  final void fail(DBOSException failure) {
    done.completeExceptionally(failure);
  }
}
