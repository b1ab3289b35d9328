/// Renews this process's lease and revokes the expired leases of its peers. A lease is revoked only
/// after the revoker's own heartbeat has succeeded for the lease's duration, so a database outage
/// expires no lease.
package org.dbos4j.internal.recovery;
