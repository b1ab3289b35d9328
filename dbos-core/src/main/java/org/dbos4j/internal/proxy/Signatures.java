package org.dbos4j.internal.proxy;

import static java.util.stream.Collectors.joining;

import module java.base;

import org.dbos4j.internal.util.GenericTypes;

/// Generic signatures in class-file form (JVMS 4.7.9.1), by which a container injects.
final class Signatures {
  private Signatures() {}

  static String ofSubclass(Class<?> parent) {
    String arguments = wrapInAngleBrackets(join(List.of(parent.getTypeParameters())));
    return formatTypeParameters(parent) + "L" + getInternalName(parent) + arguments + ";";
  }

  static String of(Constructor<?> constructor) {
    String parameters = join(List.of(constructor.getGenericParameterTypes()));
    return formatTypeParameters(constructor) + "(" + parameters + ")V";
  }

  static String of(AnnotatedMethod method) {
    return "(" + join(method.parameterTypes()) + ")" + of(method.returnType());
  }

  private static String of(Type type) {
    return switch (type) {
      case ParameterizedType generic -> formatWithoutTerminator(generic) + ";";
      case GenericArrayType array -> "[" + of(array.getGenericComponentType());
      case TypeVariable<?> variable -> "T" + variable.getName() + ";";
      case WildcardType wildcard when wildcard.getLowerBounds().length > 0 ->
          "-" + of(wildcard.getLowerBounds()[0]);
      case WildcardType wildcard -> "+" + of(wildcard.getUpperBounds()[0]);
      default -> GenericTypes.erase(type).descriptorString();
    };
  }

  private static String formatWithoutTerminator(ParameterizedType type) {
    Class<?> raw = GenericTypes.erase(type);
    String name =
        type.getOwnerType() instanceof ParameterizedType owner
            ? formatWithoutTerminator(owner) + "." + raw.getSimpleName()
            : "L" + getInternalName(raw);
    return name + wrapInAngleBrackets(join(List.of(type.getActualTypeArguments())));
  }

  private static String formatTypeParameters(GenericDeclaration declaration) {
    StringBuilder text = new StringBuilder();
    for (TypeVariable<?> variable : declaration.getTypeParameters()) {
      text.append(variable.getName());
      for (Type bound : variable.getBounds()) {
        text.append(':').append(of(bound));
      }
    }
    return wrapInAngleBrackets(text.toString());
  }

  private static String getInternalName(Class<?> type) {
    return type.getName().replace('.', '/');
  }

  private static String join(List<Type> types) {
    return types.stream().map(Signatures::of).collect(joining());
  }

  private static String wrapInAngleBrackets(String text) {
    return text.isEmpty() ? "" : "<" + text + ">";
  }
}
