/// Decides when and how many tasks to claim. A queue has at most one claim in flight, and the
/// dispatcher's lock guards all state in this package.
package org.dbos4j.internal.queue;
