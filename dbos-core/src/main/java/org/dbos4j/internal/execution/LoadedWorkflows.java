package org.dbos4j.internal.execution;

import module java.base;

import org.dbos4j.internal.execution.operation.WorkflowContext;
import org.dbos4j.internal.model.FencingToken;
import org.jspecify.annotations.Nullable;

/// The executions in this process, by row ID.
public final class LoadedWorkflows {
  private final Map<Long, WorkflowContext> contexts = new ConcurrentHashMap<>();

  /// It can exceed the size of the map, because a workflow may be claimed again before its last
  /// execution is unloaded.
  private final AtomicInteger count = new AtomicInteger();

  private final LongAdder unloadCount = new LongAdder();
  private volatile @Nullable Thread drainingThread;

  void add(WorkflowContext context) {
    count.incrementAndGet();
    contexts.put(context.task().rowId(), context);
  }

  /// Unloads an execution and releases its permits.
  void unload(WorkflowContext context) {
    contexts.remove(context.task().rowId(), context);
    context.quarantine().release();
    context.permit().release();
    unloadCount.increment();
    if (count.decrementAndGet() == 0) {
      LockSupport.unpark(drainingThread);
    }
  }

  public boolean contains(long rowId) {
    return contexts.containsKey(rowId);
  }

  /// Whether an execution runs under `token`.
  public boolean holdsClaim(FencingToken token) {
    WorkflowContext context = find(token.rowId());
    return context != null && context.task().token().equals(token);
  }

  long getUnloadCount() {
    return unloadCount.sum();
  }

  public int getCount() {
    return count.get();
  }

  @Nullable WorkflowContext find(long rowId) {
    return contexts.get(rowId);
  }

  Collection<WorkflowContext> getAll() {
    return contexts.values();
  }

  public void notifyAllWaiters() {
    contexts.values().forEach(context -> context.control().notifyWaiters());
  }

  void awaitEmpty(Duration timeout) {
    drainingThread = Thread.currentThread();
    long startNanos = System.nanoTime();
    long timeoutNanos = TimeUnit.NANOSECONDS.convert(timeout);
    for (long remaining = timeoutNanos;
        count.get() > 0 && remaining > 0 && !Thread.currentThread().isInterrupted();
        remaining = timeoutNanos - (System.nanoTime() - startNanos)) {
      LockSupport.parkNanos(remaining);
    }
  }
}
