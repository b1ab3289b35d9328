/// Runs SQL on Postgres and knows nothing of workflows.
///
/// Each transaction sets its own isolation level, lock timeout, durability and planner settings,
/// and nothing that correctness depends on uses session state. Any transaction may be repeated,
/// even after it has committed, because its reply may be lost.
package org.dbos4j.internal.jdbc;
