/// The hot writes, which all go through group commit. A batch is one round trip with one or two
/// array statements for each kind of write.
///
/// A write on behalf of a workflow compares its fencing token under a row lock. Every write is safe
/// to repeat after a lost reply.
package org.dbos4j.internal.db.write;
