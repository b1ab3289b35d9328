/// An agent loop that streams its output.
@NullMarked
package org.dbos4j.examples.agent;

import org.jspecify.annotations.NullMarked;
