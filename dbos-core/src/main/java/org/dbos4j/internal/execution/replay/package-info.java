/// Matches a workflow's durable calls with its history, and records new ones. A completed call
/// never runs again, and a call that differs from the history halts the workflow. All I/O goes
/// through `HistoryStore`.
package org.dbos4j.internal.execution.replay;
