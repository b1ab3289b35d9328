package org.dbos4j.internal.model.request;

import java.lang.reflect.Type;
import org.jspecify.annotations.Nullable;

/// A registered workflow method of one object.
@SuppressWarnings("ArrayRecordComponent") // It is never changed or compared.
public record WorkflowDefinition(
    String name,
    Type[] parameterTypes,
    Type returnType,
    int maxCrashes,
    ClassLoader loader,
    Invoker invoker) {
  /// Calls the method without interception.
  public interface Invoker {
    @Nullable Object invoke(@Nullable Object[] arguments) throws Throwable;
  }
}
