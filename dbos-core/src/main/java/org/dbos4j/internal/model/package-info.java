/// Immutable records and enums that the engine and the database layer exchange. They perform no
/// I/O.
///
/// A `rowId` is a workflow's `bigint` key, and a `workflowId` is its text ID in the API. Times
/// named `...Micros` are microseconds since 1970 by the database's clock. Only `StoredChild` is
/// serialized by its component names.
package org.dbos4j.internal.model;
