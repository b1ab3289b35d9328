package org.dbos4j;

import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import org.dbos4j.internal.util.GenericTypes;
import org.jspecify.annotations.Nullable;

/// Names a generic type, which a `Class` cannot: `new TypeToken<List<Page>>() {}`.
///
/// @param <T> the type, written out in full
public abstract class TypeToken<T extends @Nullable Object> {
  private final Type type;

  /// Captures the type argument.
  ///
  /// @throws IllegalArgumentException if it is missing or contains a type variable
  protected TypeToken() {
    if (!(getClass().getGenericSuperclass() instanceof ParameterizedType token)
        || token.getRawType() != TypeToken.class) {
      throw new IllegalArgumentException(
          "A TypeToken needs its type written out, as in new TypeToken<List<Page>>() {}");
    }
    type = token.getActualTypeArguments()[0];
    if (GenericTypes.hasVariable(type)) {
      throw new IllegalArgumentException(
          this
              + " contains a type variable, which is unknown at run time. Write the type out in full.");
    }
  }

  /// The type that this token names.
  public final Type type() {
    return type;
  }

  @Override
  public final String toString() {
    return "TypeToken<" + type.getTypeName() + ">";
  }
}
