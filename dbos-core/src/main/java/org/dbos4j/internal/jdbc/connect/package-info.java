/// Parses database URLs, and opens and pools connections. No error or log line contains a password.
package org.dbos4j.internal.jdbc.connect;
