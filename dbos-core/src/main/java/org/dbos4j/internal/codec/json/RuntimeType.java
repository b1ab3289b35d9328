package org.dbos4j.internal.codec.json;

/// Replaces the declared type of a value that has none, and so is written by its runtime class.
/// Reading as this type skips a value, and gives a placeholder that implements it.
public interface RuntimeType {}
