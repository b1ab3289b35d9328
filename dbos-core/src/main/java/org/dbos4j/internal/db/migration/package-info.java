/// Creates and upgrades the schema. Migrations are forward only, and a released one never changes.
package org.dbos4j.internal.db.migration;
