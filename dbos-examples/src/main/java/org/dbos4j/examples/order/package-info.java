/// An order with payment, human approval and compensation.
@NullMarked
package org.dbos4j.examples.order;

import org.jspecify.annotations.NullMarked;
