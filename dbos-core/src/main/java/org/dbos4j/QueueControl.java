package org.dbos4j;

import java.time.Duration;
import java.util.function.UnaryOperator;
import org.dbos4j.internal.db.queue.QueueRepository;
import org.jspecify.annotations.Nullable;

/// Inspects and manages a queue at run time. A change applies to all processes, and survives
/// restarts.
public sealed class QueueControl permits Queue {
  final DBOSAccess owner;
  private final String name;
  private final @Nullable Integer id;

  /// @param id null for a queue of the owner's application, which need not be launched yet
  QueueControl(DBOSAccess owner, String name, @Nullable Integer id) {
    this.owner = owner;
    this.name = name;
    this.id = id;
  }

  public final String name() {
    return name;
  }

  /// How many workflows are enqueued. Delayed and started ones do not count.
  public final long depth() {
    return getRepository().readBacklog(getId()).depth();
  }

  /// The age of the oldest enqueued workflow; zero if there is none.
  public final Duration oldestAge() {
    return getRepository().readBacklog(getId()).oldestAge();
  }

  /// No more workflows start once this returns. Those that have started continue.
  public final void pause() {
    getRepository().setPaused(getId(), true);
  }

  public final void resume() {
    getRepository().setPaused(getId(), false);
  }

  public final boolean isPaused() {
    return getRepository().readState(getId()).paused();
  }

  /// The current limits.
  public final QueueLimits limits() {
    return getRepository().readState(getId()).limits();
  }

  /// Sets limits that override those in the code until [#resetLimits].
  public final void changeLimits(UnaryOperator<QueueLimits> change) {
    getRepository().overrideLimits(getId(), change);
  }

  /// Restores the limits in the code.
  public final void resetLimits() {
    getRepository().resetLimits(getId());
  }

  private int getId() {
    return id != null ? id : owner.getRuntime().getOwnQueueId(name);
  }

  private QueueRepository getRepository() {
    return owner.getRuntimeOutsideWorkflow("Inspecting or changing a queue").getQueues();
  }
}
