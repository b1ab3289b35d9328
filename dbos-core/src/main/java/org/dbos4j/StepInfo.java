package org.dbos4j;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// One row of a workflow's history. A call has one for each attempt, and a wait that blocked has
/// one for its beginning and one for its end. Components will be added, so the constructor is not
/// stable API.
///
/// @param position numbers the workflow's durable calls from 0; negative within a compensation
/// @param attempt numbers the rows of a position from 1; 0 for a marker or a superseded row
/// @param superseded whether a retry or a resume has hidden the row from replay
/// @param kind `step`, `async`, `sleep`, `send`, `recv`, `set_event`, `get_event`, `stream`,
///   `start`, `result`, `completed`, `value`, `patch`, `undo` or `stop`
/// @param name the step, topic or key; for `start` the child's name, and for `result` the ID of the
///   workflow that was awaited
/// @param status `SUCCESS` or `ERROR`; `RETRY` for a failed attempt that another follows; `WAITING`
///   for a beginning; `EXPIRED` for a wait that timed out; `REJECTED` for a message of the wrong
///   type; or `CANCELLED`, `TIMED_OUT`, `HALTED` or `DELETED`
/// @param wakeAt when the wait or the retry delay ends
/// @param value the result or the exception
/// @param reason the exception as `type: message`
/// @param children the IDs of the first 100 workflows that the call started
public record StepInfo(
    int position,
    int attempt,
    boolean superseded,
    String kind,
    String name,
    String status,
    Instant startedAt,
    Instant finishedAt,
    @Nullable Instant wakeAt,
    @Nullable StoredValue value,
    @Nullable String reason,
    List<String> children) {

  public boolean isUndo() {
    return position < 0;
  }
}
