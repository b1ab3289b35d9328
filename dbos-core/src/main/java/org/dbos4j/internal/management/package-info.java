/// The logic behind the management API, and the background services for problems and retention.
/// Nothing here runs workflow code, and a bulk change commits in bounded batches.
package org.dbos4j.internal.management;
