package org.dbos4j.internal.model.request;

/// An encoded message. Of the messages to one workflow with one `idempotencyKey`, only the first is
/// stored.
public record Message(String workflowId, String topic, String value, String idempotencyKey) {}
