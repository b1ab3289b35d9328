package org.dbos4j.internal.model.request;

import module java.base;

import java.sql.Connection;
import org.jspecify.annotations.Nullable;

/// The values of `WorkflowOptions`.

public record StartOptions(
    @Nullable String id,
    int priority,
    @Nullable Duration timeout,
    Duration delay,
    @Nullable String key,
    @Nullable Uniqueness uniqueness,
    boolean detached,
    Map<String, String> attributes,
    @Nullable InitialMessage message,
    @Nullable Connection connection) {
  public static final StartOptions DEFAULT =
      new StartOptions(null, 0, null, Duration.ZERO, null, null, false, Map.of(), null, null);

  /// A key that at most one workflow on the queue holds at a time.
  public sealed interface Uniqueness {
    String key();
  }

  /// The key is held until the workflow ends.
  public record Deduplication(String key, boolean rejectDuplicate) implements Uniqueness {}

  /// The key is held while the workflow is delayed, which is at most `maxDelay`.
  public record Debounce(String key, Duration maxDelay) implements Uniqueness {}

  /// A message that is sent with the start.
  public record InitialMessage(String topic, Object value, @Nullable String idempotencyKey) {}

  /// Whether the set-based insert can store the workflow.
  public boolean isBatchable() {
    return uniqueness == null && attributes.isEmpty();
  }

  /// Returns a copy with the changes that `edit` makes.
  public StartOptions with(Consumer<Draft> edit) {
    Draft d = new Draft();
    edit.accept(d);
    return new StartOptions(
        id,
        d.priority,
        d.timeout,
        d.delay,
        d.key,
        d.uniqueness,
        d.detached,
        d.attributes,
        d.message,
        d.connection);
  }

  public static StartOptions forId(String id) {
    return new StartOptions(id, 0, null, Duration.ZERO, null, null, false, Map.of(), null, null);
  }

  /// The components of a copy, during one call of [#with].
  public final class Draft {
    public int priority = priority();
    public @Nullable Duration timeout = timeout();
    public Duration delay = delay();
    public @Nullable String key = key();
    public @Nullable Uniqueness uniqueness = uniqueness();
    public boolean detached = detached();
    public Map<String, String> attributes = attributes();
    public @Nullable InitialMessage message = message();
    public @Nullable Connection connection = connection();
  }
}
