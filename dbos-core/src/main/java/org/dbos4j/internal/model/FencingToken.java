package org.dbos4j.internal.model;

/// Identifies one claim of one task. A write with an outdated token changes nothing.
public record FencingToken(long rowId, long claim) {}
