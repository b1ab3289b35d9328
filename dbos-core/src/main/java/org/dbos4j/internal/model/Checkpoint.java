package org.dbos4j.internal.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

/// History entries, and an effect that commits with them. Without either, it only checks the token.

public record Checkpoint(
    FencingToken token, HistoryGuard guard, List<HistoryEntry> entries, @Nullable Effect effect) {
  /// A change that commits with the entries.
  public sealed interface Effect {}

  /// The new value of an event, or the next item of a stream. A null `value` closes the stream.
  public record Output(String subject, long number, int position, @Nullable String value)
      implements Effect {}

  /// Marks a message as received (`SUCCESS`) or as `REJECTED`.
  public record Receipt(String topic, long messageNumber, CallStatus status) implements Effect {}
}
