package org.dbos4j.tests.support;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/// Synchronizes a test with its workflow code. It outlives the instances that the test closes.
///
/// An *event* is appended to the log and is matched by prefix. A *signal* is a flag that is not
/// logged and is matched by its exact name. Recording an event also sets the signal of that name.
///
/// An interrupt ends any wait with an `IllegalStateException` and sets [#INTERRUPTED].
public final class EventLog {
  /// The signal that is set when a waiting thread is interrupted.
  public static final String INTERRUPTED = "interrupted";

  private static final Duration BLOCK_TIMEOUT = Duration.ofMinutes(10);

  private final ReentrantLock lock = new ReentrantLock();
  private final Condition changed = lock.newCondition();
  private final List<String> events = new ArrayList<>();
  private final Set<String> signals = new HashSet<>();
  private final Set<String> blockedPrefixes = new HashSet<>();
  private final Set<String> releasedNames = new HashSet<>();
  private final Consumer<String> listener;

  public EventLog() {
    this(_ -> {});
  }

  /// Calls `listener` with each event, before the recording thread blocks.
  EventLog(Consumer<String> listener) {
    this.listener = listener;
  }

  /// Appends `event`, then blocks for as long as it matches a prefix given to [#blockAt].
  public void record(String event) {
    update(() -> {
      events.add(event);
      signals.add(event);
    });
    listener.accept(event);
    if (!waitFor(BLOCK_TIMEOUT, () -> blockedPrefixes.stream().noneMatch(event::startsWith))) {
      throw new AssertionError("Event '" + event + "' was not released within " + BLOCK_TIMEOUT);
    }
  }

  public List<String> getEvents() {
    return getEvents("");
  }

  /// Returns the events that start with `prefix`, in the order of recording.
  public List<String> getEvents(String prefix) {
    lock.lock();
    try {
      return events.stream().filter(event -> event.startsWith(prefix)).toList();
    } finally {
      lock.unlock();
    }
  }

  public int countEvents(String prefix) {
    return getEvents(prefix).size();
  }

  public void waitForEvent(String prefix) {
    waitForEvents(prefix, 1);
  }

  /// Waits until at least `count` events start with `prefix`.
  public void waitForEvents(String prefix, int count) {
    assertThat(waitFor(Await.TIMEOUT, () -> countEvents(prefix) >= count))
        .as("%d events with prefix '%s' in %s", count, prefix, getEvents())
        .isTrue();
  }

  public boolean hasEventWithin(Duration timeout, String prefix) {
    return waitFor(timeout, () -> countEvents(prefix) > 0);
  }

  public void setSignal(String name) {
    update(() -> signals.add(name));
  }

  public boolean isSignalSet(String name) {
    return waitFor(Duration.ZERO, () -> signals.contains(name));
  }

  public void waitForSignal(String name) {
    assertThat(waitFor(Await.TIMEOUT, () -> signals.contains(name)))
        .as("signal '%s' is set, after the events %s", name, getEvents())
        .isTrue();
  }

  /// Blocks each thread that records an event with `prefix`, until `release(prefix)`.
  public EventLog blockAt(String prefix) {
    update(() -> blockedPrefixes.add(prefix));
    return this;
  }

  /// Sets the signal `name`, then blocks until `release(name)` has been called, now or earlier.
  public void blockUntilReleased(String name) {
    setSignal(name);
    assertThat(waitFor(Await.TIMEOUT, () -> releasedNames.contains(name)))
        .as("'%s' is released, after the events %s", name, getEvents())
        .isTrue();
  }

  /// Ends the effect of [#blockAt] and [#blockUntilReleased] for exactly this argument.
  public void release(String name) {
    update(() -> {
      blockedPrefixes.remove(name);
      releasedNames.add(name);
    });
  }

  void clearBlockedPrefixes() {
    update(blockedPrefixes::clear);
  }

  private void update(Runnable mutation) {
    lock.lock();
    try {
      mutation.run();
      changed.signalAll();
    } finally {
      lock.unlock();
    }
  }

  private boolean waitFor(Duration timeout, BooleanSupplier condition) {
    lock.lock();
    try {
      long remainingNanos = timeout.toNanos();
      while (!condition.getAsBoolean() && remainingNanos > 0) {
        remainingNanos = changed.awaitNanos(remainingNanos);
      }
      return condition.getAsBoolean();
    } catch (InterruptedException e) {
      setSignal(INTERRUPTED);
      throw new IllegalStateException("interrupted", e);
    } finally {
      lock.unlock();
    }
  }
}
