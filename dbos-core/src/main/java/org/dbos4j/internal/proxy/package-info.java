/// Finds `@Workflow` and `@Step` methods, generates the subclass that intercepts them, and records
/// the call that a lambda makes. A class whose calls could bypass the interceptor is rejected at
/// registration.
package org.dbos4j.internal.proxy;
