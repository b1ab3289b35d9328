/// The tasks that compare dbos4j with other libraries, and their report.
@NullMarked
package org.dbos4j.bench.comparison;

import org.jspecify.annotations.NullMarked;
