/// An adapter for each library under test, which runs in a process of its own.
@NullMarked
package org.dbos4j.bench.targets;

import org.jspecify.annotations.NullMarked;
