/// The composition roots. Only this package constructs the long-lived services, and it closes them
/// in the reverse order.
package org.dbos4j.internal.engine;
