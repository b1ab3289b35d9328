/// The default serializer, built on Jackson. Stored text never selects a class outside the declared
/// type.
package org.dbos4j.internal.codec.json;
