/// Administrative writes. Each locks the rows that it changes, commits a bounded batch, and then
/// notifies the executors.
package org.dbos4j.internal.db.admin;
