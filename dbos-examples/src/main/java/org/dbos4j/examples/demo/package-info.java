/// The program that `mvn -q -Pdemo` runs.
@NullMarked
package org.dbos4j.examples.demo;

import org.jspecify.annotations.NullMarked;
