/// The durable operations that user code calls. `ExecutionScope.findCheckpointingContext` alone
/// decides whether a call is checkpointed. Deferred entries are committed before any effect, and
/// every effect is safe to repeat.
package org.dbos4j.internal.execution.operation;
