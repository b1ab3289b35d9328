/// The whole public API. Start at `DBOS`.
@NullMarked
package org.dbos4j;

import org.jspecify.annotations.NullMarked;
