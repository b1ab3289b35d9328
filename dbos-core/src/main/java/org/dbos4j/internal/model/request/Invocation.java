package org.dbos4j.internal.model.request;

import java.lang.reflect.Type;
import org.jspecify.annotations.Nullable;

/// A workflow call to store.
///
/// @param arguments already encoded, because the caller may modify them after the call
/// @param loader loads the classes of the workflow's exceptions
public record Invocation(
    String workflowName,
    String arguments,
    Type resultType,
    @Nullable ClassLoader loader,
    StartOptions options) {}
