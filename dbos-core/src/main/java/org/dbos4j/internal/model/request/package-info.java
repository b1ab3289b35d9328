/// Immutable descriptions of work to start or to find: the records behind the public options, and
/// registered workflows.
package org.dbos4j.internal.model.request;
