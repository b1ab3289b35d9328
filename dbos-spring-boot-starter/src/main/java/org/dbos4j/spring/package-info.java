/// Makes Spring beans durable, and runs DBOS with the application context.
@NullMarked
package org.dbos4j.spring;

import org.jspecify.annotations.NullMarked;
