/// The web console: routing, page models and templates. [Console] is the only API. Everything here
/// uses only the public API of `dbos-core`.
@NullMarked
package org.dbos4j.console;

import org.jspecify.annotations.NullMarked;
