/// Micrometer metrics for workflows, steps and queues.
@NullMarked
package org.dbos4j.micrometer;

import org.jspecify.annotations.NullMarked;
