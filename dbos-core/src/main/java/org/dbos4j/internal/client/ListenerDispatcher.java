package org.dbos4j.internal.client;

import module java.base;

import org.dbos4j.DBOSListener;
import org.dbos4j.internal.model.HistoryEntry;
import org.dbos4j.internal.util.Preconditions;
import org.dbos4j.internal.util.ThrowingCallable;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Calls the users' listeners. Their exceptions are logged and ignored, except in `aroundStep`.
public final class ListenerDispatcher {
  private static final Logger log = LoggerFactory.getLogger(ListenerDispatcher.class);

  private final List<DBOSListener> listeners;
  private final ExecutionObserver noObserver = new ExecutionObserver(null);

  public ListenerDispatcher(List<DBOSListener> listeners) {
    this.listeners = List.copyOf(listeners);
  }

  /// The first trace context that a listener supplies.
  @Nullable String captureTraceContext() {
    if (listeners.isEmpty()) {
      return null;
    }
    List<String> contexts = new ArrayList<>();
    callEach(
        listeners,
        listener -> {
          String context = listener.traceContext();
          if (context != null) {
            contexts.add(Preconditions.checkName("traceContext", context));
          }
        });
    return contexts.isEmpty() ? null : contexts.getFirst();
  }

  public void onTakeover(String executorId, int workflowCount) {
    callEach(listeners, listener -> listener.onTakeover(executorId, workflowCount));
  }

  /// Does not call `run` if there is no listener.
  public ExecutionObserver createObserver(Supplier<DBOSListener.Run> run) {
    return listeners.isEmpty() ? noObserver : new ExecutionObserver(run);
  }

  /// Reports the events of one execution.
  public final class ExecutionObserver {
    private final @Nullable Supplier<DBOSListener.Run> runSupplier;
    private DBOSListener.@Nullable Run startedRun;

    private ExecutionObserver(@Nullable Supplier<DBOSListener.Run> runSupplier) {
      this.runSupplier = runSupplier;
    }

    /// Describes the run only now, so that its age includes the wait for a thread.
    public DBOSListener.RunEnd onStart() {
      if (runSupplier == null) {
        return (_, _) -> {};
      }
      DBOSListener.Run run = runSupplier.get();
      startedRun = run;
      List<DBOSListener.RunEnd> ends = new ArrayList<>();
      callEach(listeners, listener -> ends.addFirst(listener.onRun(run)));
      return (status, error) -> callEach(ends, end -> end.ended(status, error));
    }

    /// The first listener is the outermost.
    public ThrowingCallable wrapAttempt(
        String stepName,
        int position,
        int number,
        @Nullable Object[] arguments,
        ThrowingCallable body) {
      DBOSListener.Run run = startedRun;
      if (run == null) {
        return body;
      }
      var attempt =
          new DBOSListener.Attempt(
              run,
              stepName,
              position,
              number,
              Collections.unmodifiableList(Arrays.asList(arguments)));
      ThrowingCallable wrapped = body;
      for (DBOSListener listener : listeners.reversed()) {
        ThrowingCallable inner = wrapped;
        wrapped = () -> listener.aroundStep(attempt, inner::callUnchecked);
      }
      return wrapped;
    }

    public void onCheckpoint(HistoryEntry last) {
      DBOSListener.Run run = startedRun;
      if (run != null) {
        callEach(listeners, listener -> listener.onCheckpoint(run, last.position(), last.name()));
      }
    }

    public boolean mayWaitInMemory() {
      DBOSListener.Run run = startedRun;
      if (run == null) {
        return true;
      }
      List<Boolean> answers = new ArrayList<>();
      callEach(listeners, listener -> answers.add(listener.mayWaitInMemory(run)));
      return !answers.contains(false);
    }
  }

  private static <T> void callEach(List<T> targets, Consumer<T> call) {
    for (T target : targets) {
      try {
        call.accept(target);
      } catch (RuntimeException | LinkageError | AssertionError e) {
        log.warn("A listener failed", e);
      }
    }
  }
}
