/// Starts workflows at the fire times of cron schedules. A run's ID is derived from its fire time,
/// so no fire time gets two runs however many processes fire it.
package org.dbos4j.internal.schedule;
