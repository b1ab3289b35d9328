package org.dbos4j;

import module java.base;

import org.dbos4j.internal.engine.WorkflowRegistry;
import org.dbos4j.internal.model.request.Invocation;
import org.dbos4j.internal.util.Preconditions;
import org.jspecify.annotations.Nullable;

/// A durable queue of workflows, which any process of the application may run within its limits.
/// Order is by priority, then first in, first out.
///
/// Each lambda makes exactly one workflow call and returns its value unchanged. The call is stored,
/// not run. While the database is unavailable, an enqueue waits for it.
public final class Queue extends QueueControl {
  /// Makes the workflow call for one item.
  @FunctionalInterface
  public interface ItemCall<I, T extends @Nullable Object> {
    T call(I item) throws Exception;
  }

  /// Makes the call of a void workflow for one item.
  @FunctionalInterface
  public interface ItemAction<I> {
    void run(I item) throws Exception;
  }

  private Queue(DBOS owner, String name) {
    super(owner, name, null);
  }

  static String checkName(String name) {
    return Preconditions.checkName("The queue's name", name);
  }

  /// Returns once the workflow is committed.
  public <T extends @Nullable Object> WorkflowHandle<T> enqueue(Call<T, ?> call) {
    return enqueue(call, WorkflowOptions.defaults());
  }

  public <T extends @Nullable Object> WorkflowHandle<T> enqueue(
      Call<T, ?> call, WorkflowOptions options) {
    return this.<T>enqueueInvocations(List.of(capture(call, options))).getFirst();
  }

  public WorkflowHandle<@Nullable Void> enqueue(Action<?> call) {
    return enqueue(call, WorkflowOptions.defaults());
  }

  public WorkflowHandle<@Nullable Void> enqueue(Action<?> call, WorkflowOptions options) {
    return this.<@Nullable Void>enqueueInvocations(List.of(capture(call, options))).getFirst();
  }

  /// Completes once the workflow is committed. The call itself blocks only while the producer is
  /// far ahead of the database. It is rejected inside a workflow.
  public <T extends @Nullable Object> CompletableFuture<WorkflowHandle<T>> enqueueAsync(
      Call<T, ?> call) {
    return enqueueAsync(call, WorkflowOptions.defaults());
  }

  public <T extends @Nullable Object> CompletableFuture<WorkflowHandle<T>> enqueueAsync(
      Call<T, ?> call, WorkflowOptions options) {
    return owner.getOperations().enqueueAsync(name(), capture(call, options));
  }

  public CompletableFuture<WorkflowHandle<@Nullable Void>> enqueueAsync(Action<?> call) {
    return enqueueAsync(call, WorkflowOptions.defaults());
  }

  public CompletableFuture<WorkflowHandle<@Nullable Void>> enqueueAsync(
      Action<?> call, WorkflowOptions options) {
    return owner.getOperations().enqueueAsync(name(), capture(call, options));
  }

  /// Enqueues a workflow for each item in one commit, and returns their handles in order. If an ID
  /// or a deduplication key is rejected, the others are still enqueued.
  public <I, T extends @Nullable Object> List<WorkflowHandle<T>> enqueueAll(
      Collection<I> items, ItemCall<? super I, T> call) {
    return enqueueAll(items, call, _ -> WorkflowOptions.defaults());
  }

  public <I, T extends @Nullable Object> List<WorkflowHandle<T>> enqueueAll(
      Collection<I> items,
      ItemCall<? super I, T> call,
      Function<? super I, WorkflowOptions> options) {
    List<Invocation> calls = new ArrayList<>(items.size());
    for (I item : items) {
      Call<T, ?> itemCall = () -> call.call(item);
      calls.add(capture(itemCall, options.apply(item)));
    }
    return enqueueInvocations(calls);
  }

  /// [#enqueueAll] for a void workflow. Java cannot distinguish the two lambdas by overloading.
  public <I> List<WorkflowHandle<@Nullable Void>> enqueueEach(
      Collection<I> items, ItemAction<? super I> call) {
    return enqueueEach(items, call, _ -> WorkflowOptions.defaults());
  }

  public <I> List<WorkflowHandle<@Nullable Void>> enqueueEach(
      Collection<I> items,
      ItemAction<? super I> call,
      Function<? super I, WorkflowOptions> options) {
    List<Invocation> calls = new ArrayList<>(items.size());
    for (I item : items) {
      Action<?> itemCall = () -> call.run(item);
      calls.add(capture(itemCall, options.apply(item)));
    }
    return enqueueInvocations(calls);
  }

  private <T extends @Nullable Object> List<WorkflowHandle<T>> enqueueInvocations(
      List<Invocation> calls) {
    return List.copyOf(owner.getOperations().<T>enqueue(name(), calls));
  }

  private Invocation capture(Call<?, ?> call, WorkflowOptions options) {
    return WorkflowRegistry.capture(owner.getOperations(), call, Options.unwrap(options));
  }

  private Invocation capture(Action<?> call, WorkflowOptions options) {
    return WorkflowRegistry.capture(owner.getOperations(), call, Options.unwrap(options));
  }

  /// Declares a queue. [QueueLimits] explains each limit; by default there are none.
  public static final class Builder {
    private final DBOS dbos;
    private final String name;
    private QueueLimits limits = QueueLimits.NONE;

    Builder(DBOS dbos, String name) {
      this.dbos = dbos;
      this.name = name;
    }

    public Builder concurrency(int limit) {
      return limits(limits.concurrency(limit));
    }

    public Builder workerConcurrency(int limit) {
      return limits(limits.workerConcurrency(limit));
    }

    public Builder rate(int count, Duration period) {
      return limits(limits.rate(count, period));
    }

    public Builder keyConcurrency(int limit) {
      return limits(limits.keyConcurrency(limit));
    }

    public Builder keyRate(int count, Duration period) {
      return limits(limits.keyRate(count, period));
    }

    /// Replaces all the limits.
    public Builder limits(QueueLimits all) {
      limits = all;
      return this;
    }

    /// Call this before [DBOS#launch].
    public Queue register() {
      dbos.declareQueue(name, limits);
      return new Queue(dbos, name);
    }
  }
}
