package org.dbos4j.internal.util;

import static java.util.stream.Collectors.joining;

import module java.base;

import org.jspecify.annotations.Nullable;

/// Resolves generic types in the context of one class. The results equal the JDK's own reflection
/// types, so any serializer accepts them.
public final class GenericTypes {
  private final Map<Type, Type> arguments = new HashMap<>();

  public GenericTypes(Class<?> subtype) {
    bindSupertypes(subtype);
  }

  private void bindSupertypes(Class<?> type) {
    if (type.getGenericSuperclass() != null) {
      bind(type.getGenericSuperclass());
    }
    for (Type implemented : type.getGenericInterfaces()) {
      bind(implemented);
    }
  }

  private void bind(Type supertype) {
    for (Type t = supertype; t instanceof ParameterizedType generic; t = generic.getOwnerType()) {
      Type[] variables = erase(generic).getTypeParameters();
      List<Type> values = resolve(generic.getActualTypeArguments());
      for (int i = 0; i < variables.length; i++) {
        arguments.put(variables[i], values.get(i));
      }
    }
    bindSupertypes(erase(supertype));
  }

  public List<Type> resolve(Type[] types) {
    return Arrays.stream(types).map(this::resolve).toList();
  }

  /// Replaces the type variables that the class binds.
  public Type resolve(Type type) {
    if (!hasVariable(type)) {
      return type;
    } else if (type instanceof ParameterizedType generic) {
      Type owner = generic.getOwnerType();
      return new Parameterized(
          owner == null ? null : resolve(owner),
          generic.getRawType(),
          resolve(generic.getActualTypeArguments()));
    } else if (type instanceof GenericArrayType array) {
      Type component = resolve(array.getGenericComponentType());
      return component instanceof Class<?> plain ? plain.arrayType() : new GenericArray(component);
    } else if (type instanceof WildcardType wildcard) {
      return new Wildcard(resolve(wildcard.getUpperBounds()), resolve(wildcard.getLowerBounds()));
    }
    return arguments.getOrDefault(type, type);
  }

  public static boolean hasVariable(@Nullable Type type) {
    return switch (type) {
      case ParameterizedType generic ->
          hasVariable(generic.getOwnerType()) || anyHasVariable(generic.getActualTypeArguments());
      case GenericArrayType array -> hasVariable(array.getGenericComponentType());
      case WildcardType wildcard ->
          anyHasVariable(wildcard.getUpperBounds()) || anyHasVariable(wildcard.getLowerBounds());
      case null, default -> type instanceof TypeVariable;
    };
  }

  private static boolean anyHasVariable(Type[] types) {
    return Stream.of(types).anyMatch(GenericTypes::hasVariable);
  }

  public static Class<?> erase(Type type) {
    return switch (type) {
      case ParameterizedType generic -> erase(generic.getRawType());
      case GenericArrayType array -> erase(array.getGenericComponentType()).arrayType();
      case TypeVariable<?> variable -> erase(variable.getBounds()[0]);
      default -> (Class<?>) type;
    };
  }

  public static Class<?> box(Class<?> type) {
    return MethodType.methodType(type).wrap().returnType();
  }

  /// Formats parameter types for a message, such as `(String, int)`.
  public static String formatParameters(Executable executable) {
    return Arrays.stream(executable.getParameterTypes())
        .map(Class::getSimpleName)
        .collect(joining(", ", "(", ")"));
  }

  private record Parameterized(
      @Nullable Type getOwnerType, Type getRawType, List<Type> typeArguments)
      implements ParameterizedType {
    @Override
    public Type[] getActualTypeArguments() {
      return typeArguments.toArray(new Type[0]);
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof ParameterizedType that
          && Objects.equals(getOwnerType, that.getOwnerType())
          && getRawType.equals(that.getRawType())
          && typeArguments.equals(List.of(that.getActualTypeArguments()));
    }

    @Override
    public int hashCode() {
      return typeArguments.hashCode() ^ Objects.hashCode(getOwnerType) ^ getRawType.hashCode();
    }

    @Override
    public String toString() {
      return getRawType.getTypeName()
          + typeArguments.stream().map(Type::getTypeName).collect(joining(", ", "<", ">"));
    }
  }

  private record GenericArray(Type getGenericComponentType) implements GenericArrayType {
    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof GenericArrayType that
          && getGenericComponentType.equals(that.getGenericComponentType());
    }

    @Override
    public int hashCode() {
      return getGenericComponentType.hashCode();
    }

    @Override
    public String toString() {
      return getGenericComponentType.getTypeName() + "[]";
    }
  }

  private record Wildcard(List<Type> upper, List<Type> lower) implements WildcardType {
    @Override
    public Type[] getUpperBounds() {
      return upper.toArray(new Type[0]);
    }

    @Override
    public Type[] getLowerBounds() {
      return lower.toArray(new Type[0]);
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof WildcardType that
          && upper.equals(List.of(that.getUpperBounds()))
          && lower.equals(List.of(that.getLowerBounds()));
    }

    @Override
    public int hashCode() {
      return upper.hashCode() ^ lower.hashCode();
    }

    @Override
    public String toString() {
      return lower.isEmpty()
          ? "? extends " + upper.get(0).getTypeName()
          : "? super " + lower.get(0).getTypeName();
    }
  }
}
