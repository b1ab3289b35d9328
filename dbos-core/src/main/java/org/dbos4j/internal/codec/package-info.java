/// Converts values and exceptions to and from stored text. Start at `Codec`. What is written always
/// reads back, or the write is rejected.
package org.dbos4j.internal.codec;
