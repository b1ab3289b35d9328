package org.dbos4j.internal.execution.operation;

import module java.base;

import org.dbos4j.StepTimeoutException;
import org.dbos4j.internal.util.Micros;
import org.dbos4j.internal.util.Threads;
import org.dbos4j.internal.util.ThrowingCallable;
import org.jspecify.annotations.Nullable;

/// Runs an attempt on its own thread, so that the timeout holds even if the code ignores
/// interrupts.
final class TimedAttempt {
  private static final long COMMIT_POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(50);

  private final ExecutionScope.StepAttempt scope;
  private final ThrowingCallable body;
  private @Nullable Thread thread;
  private boolean interrupted;

  TimedAttempt(ExecutionScope.StepAttempt scope, ThrowingCallable body) {
    this.scope = scope;
    this.body = body;
  }

  @Nullable Object run(Duration timeout) throws Throwable {
    FutureTask<@Nullable Object> future = new FutureTask<>(this::callBody);
    Threads.startVirtual(future);
    long deadlineNanos = System.nanoTime() + TimeUnit.MICROSECONDS.toNanos(Micros.of(timeout));
    while (true) {
      try {
        return future.get(deadlineNanos - System.nanoTime(), TimeUnit.NANOSECONDS);
      } catch (ExecutionException e) {
        throw e.getCause() == null ? e : e.getCause();
      } catch (InterruptedException _) {
        forwardInterrupt();
      } catch (TimeoutException _) {
        if (!scope.tryTimeOut()) {
          deadlineNanos = System.nanoTime() + COMMIT_POLL_NANOS;
          continue;
        }
        future.cancel(true);
        throw new StepTimeoutException(
            scope.context.task().workflowId(),
            "Step '%s' exceeded its timeout of %s ms."
                .formatted(scope.call.getName(), timeout.toMillis()));
      }
    }
  }

  private @Nullable Object callBody() {
    synchronized (this) {
      thread = Thread.currentThread();
      if (interrupted) {
        thread.interrupt();
      }
    }
    return scope.<@Nullable Object>enter(body::callUnchecked);
  }

  private synchronized void forwardInterrupt() {
    interrupted = true;
    if (thread != null) {
      thread.interrupt();
    }
  }
}
