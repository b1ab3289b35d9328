package org.dbos4j.internal.proxy;

import module java.base;

import java.lang.reflect.Proxy;
import org.jspecify.annotations.Nullable;

/// Checks an object's fields for workflows and steps that would silently run as plain calls.
final class FieldValidator {
  private FieldValidator() {}

  static void check(Class<?> type, Object instance) {
    for (Class<?> c = type; c != null; c = c.getSuperclass()) {
      for (Field field : c.getDeclaredFields()) {
        if (!field.isSynthetic() && field.trySetAccessible()) {
          Object value = read(field, instance);
          check(type, field, value);
          getElements(value).forEach(element -> check(type, field, element));
        }
      }
    }
  }

  private static void check(Class<?> type, Field field, @Nullable Object value) {
    if (value != null
        && MethodFinder.hasAny(value.getClass())
        && !isProxy(value.getClass())
        && SubclassGenerator.findGeneratedAncestor(value.getClass()) == null) {
      throw ClassValidator.createError(
          type,
          "its field `%s` holds a %s that was not registered, so the workflows and steps of that object would not be durable. Make it with dbos.register(...) instead of `new`, and pass it in"
              .formatted(field.getName(), value.getClass().getName()));
    }
  }

  /// A container's proxy delegates to another object, which the container registers.
  private static boolean isProxy(Class<?> type) {
    return Proxy.isProxyClass(type) || (type.getName().contains("$$") && !type.isHidden());
  }

  private static @Nullable Object read(Field field, Object instance) {
    try {
      return field.get(instance);
    } catch (IllegalAccessException e) {
      throw new IllegalStateException(field + " was made accessible", e);
    }
  }

  private static Stream<?> getElements(@Nullable Object value) {
    return switch (value) {
      case Object[] array -> Arrays.stream(array);
      case Collection<?> collection -> collection.stream();
      case Map<?, ?> map -> Stream.concat(map.keySet().stream(), map.values().stream());
      case Optional<?> optional -> optional.stream();
      case null, default -> Stream.empty();
    };
  }
}
