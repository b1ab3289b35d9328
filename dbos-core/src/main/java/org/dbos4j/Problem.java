package org.dbos4j;

import java.util.List;
import org.jspecify.annotations.Nullable;

/// Unfinished workflows that cannot make progress without an operator. Components will be added, so
/// the constructor is not stable API.
///
/// @param app null for workflows that are not assigned to an application
/// @param version the version without a live executor, for [Kind#STRANDED]
/// @param blockedQueues the queues in which these workflows hold concurrency slots
/// @param description a sentence that says what is wrong and what to do
public record Problem(
    Kind kind,
    @Nullable String app,
    @Nullable String version,
    long workflows,
    List<String> blockedQueues,
    String description) {

  /// Why the workflows cannot make progress.
  public enum Kind {
    /// They are pinned to a version that has no live executor.
    STRANDED,
    /// No live executor has registered them, serves their queue and has a version that is not
    /// retired.
    UNSERVED,
    HALTED
  }
}
