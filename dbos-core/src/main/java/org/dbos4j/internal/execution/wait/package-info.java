/// The one mechanism by which workflow code waits. A wait behaves the same whether the workflow
/// stays loaded or is suspended and replayed.
package org.dbos4j.internal.execution.wait;
