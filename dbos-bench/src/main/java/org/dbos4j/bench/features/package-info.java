/// The tasks that compare dbos4j with itself under different conditions.
@NullMarked
package org.dbos4j.bench.features;

import org.jspecify.annotations.NullMarked;
