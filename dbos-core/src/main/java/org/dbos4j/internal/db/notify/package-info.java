/// Wakes waiters within this process and in others. Notifications are hints: they may be lost, and
/// polling finds whatever they miss.
package org.dbos4j.internal.db.notify;
