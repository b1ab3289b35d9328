/// Stores exceptions as JSON and rebuilds them without running their constructors.
///
/// - An exception keeps its class, message and causes. Only its fields can be dropped.
/// - Stored text selects only the class of a `Throwable`. The class of every other instance follows
///   from the declared type of a field.
/// - Every field passes through `CredentialRedactor`.
/// - Release 0.1.0 can read all that is written. What it does not know is in `StoredDetails`.
package org.dbos4j.internal.codec.exception;
