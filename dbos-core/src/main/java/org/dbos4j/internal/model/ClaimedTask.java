package org.dbos4j.internal.model;

import org.dbos4j.internal.util.Micros;
import org.jspecify.annotations.Nullable;

/// A workflow that this process has claimed.
///
/// @param arguments null if they are too long to be returned by the claim
/// @param deadlineMicros when the workflow times out, or [Micros#NEVER]
/// @param holdsSlot whether it occupies a concurrency slot
/// @param isDelegate whether that slot belongs to a waiting ancestor
/// @param hasDelegate whether a descendant may be using that slot

public record ClaimedTask(
    FencingToken token,
    String workflowId,
    int queueId,
    int typeId,
    QueuePosition position,
    long createdAtMicros,
    @Nullable String arguments,
    int argumentBytes,
    int generation,
    @Nullable String trace,
    long deadlineMicros,
    @Nullable CancelReason cancelReason,
    boolean hasHistory,
    int crashCount,
    boolean holdsSlot,
    boolean isDelegate,
    boolean hasDelegate) {
  public long rowId() {
    return token.rowId();
  }
}
