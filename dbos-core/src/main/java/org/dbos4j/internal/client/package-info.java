/// Starts, reads and awaits workflows without a history. A `DBOS` and a `DBOSClient` share these
/// services, and nothing here depends on which thread calls it.
package org.dbos4j.internal.client;
