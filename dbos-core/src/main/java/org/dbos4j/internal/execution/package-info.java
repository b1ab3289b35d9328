/// Runs claimed workflows. Direct, enqueued, recovered, resumed and scheduled workflows all enter
/// through `WorkflowExecutor.launch`, and each execution ends with exactly one release of its
/// worker permit.
package org.dbos4j.internal.execution;
