/// Reads and writes of tasks, histories, leases and schedules that do not go through group commit.
/// Every write to a task compares the fencing token.
package org.dbos4j.internal.db.task;
