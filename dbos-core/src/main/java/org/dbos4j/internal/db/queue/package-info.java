/// Claims tasks, and polls and maintains queues. A claim never exceeds a limit: it locks the
/// queue's row, and counts and claims in a later statement.
package org.dbos4j.internal.db.queue;
