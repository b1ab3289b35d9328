/// A crawler that fans out over a queue.
@NullMarked
package org.dbos4j.examples.crawler;

import org.jspecify.annotations.NullMarked;
