/// Parses the command line's input and formats its output; not API. Text from the database reaches
/// the terminal only through [Terminal], which escapes control characters.
@NullMarked
package org.dbos4j.console.cli.io;

import org.jspecify.annotations.NullMarked;
