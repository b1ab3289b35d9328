/// The benchmark's command line.
@NullMarked
package org.dbos4j.bench;

import org.jspecify.annotations.NullMarked;
