package org.dbos4j.internal.db.write;

import org.jspecify.annotations.Nullable;

/// The workflow that answers a request: the new one, the one that already had its ID, or the one
/// that holds its deduplication key.
///
/// @param idConflict describes this workflow if it has the requested ID by coincidence, because one
///   ID was chosen and the other derived, or different parents derived them; otherwise null
/// @param claimed whether the insert also claimed it

public record StoredWorkflow(
    long rowId,
    String workflowId,
    int typeId,
    String app,
    @Nullable String idConflict,
    boolean claimed) {}
