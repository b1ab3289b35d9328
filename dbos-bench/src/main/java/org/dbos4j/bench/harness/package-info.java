/// Code shared by all benchmarks: options, database access, child processes and statistics.
@NullMarked
package org.dbos4j.bench.harness;

import org.jspecify.annotations.NullMarked;
