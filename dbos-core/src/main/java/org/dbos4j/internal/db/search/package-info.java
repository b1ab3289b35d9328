/// Read-only queries for listings and diagnostics. They take no locks, never decode a user's value,
/// and page by keyset.
package org.dbos4j.internal.db.search;
