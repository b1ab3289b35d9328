/// Group commit. Writes commit in arrival order unless one fails, and every write completes exactly
/// once, by a commit or a failure.
package org.dbos4j.internal.jdbc.batch;
