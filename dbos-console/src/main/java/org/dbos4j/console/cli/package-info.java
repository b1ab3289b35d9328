/// The commands of the command line. [Main] is the only API.
@NullMarked
package org.dbos4j.console.cli;

import org.jspecify.annotations.NullMarked;
