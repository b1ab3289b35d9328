package org.dbos4j.internal.codec;

import java.lang.reflect.Type;
import org.dbos4j.SerializationException;
import org.dbos4j.internal.codec.json.Classes;

/// The result type of a handle whose workflow or step returns a value that a Kotlin lambda
/// discarded. Kotlin selects the `Action` overload for every lambda, so its author expects that
/// value.
public record DiscardedResult(String methodName, Type returnType) implements Type {
  /// Returns the result type for a handle that the `Action` overload creates.
  public static Type selectResultType(Object action, String methodName, Type returnType) {
    return Codec.isVoid(returnType) || !Classes.isKotlin(action.getClass().getNestHost())
        ? Void.class
        : new DiscardedResult(methodName, returnType);
  }

  public SerializationException createError() {
    return new SerializationException(
        "%s returns %s, but Kotlin selected the Action overload, which has no result. Pass Call<T, Exception> { ... } instead of { ... }."
            .formatted(methodName, returnType.getTypeName()));
  }
}
