/// OpenTelemetry spans for workflows and steps.
@NullMarked
package org.dbos4j.opentelemetry;

import org.jspecify.annotations.NullMarked;
