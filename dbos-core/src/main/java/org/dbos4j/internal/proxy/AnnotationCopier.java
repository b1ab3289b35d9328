package org.dbos4j.internal.proxy;

import module java.base;

import java.lang.classfile.Annotation;
import java.lang.classfile.TypeAnnotation.TargetInfo;
import java.lang.classfile.TypeAnnotation.TypePathComponent;
import java.lang.reflect.Proxy;
import org.dbos4j.DBOSException;

/// Copies annotations and parameter names to the generated subclass, where a container looks for
/// them.
final class AnnotationCopier {
  private AnnotationCopier() {}

  static RuntimeVisibleAnnotationsAttribute copyAnnotations(AnnotatedElement source) {
    return RuntimeVisibleAnnotationsAttribute.of(convertAll(source));
  }

  static void copyToMethod(Executable source, MethodBuilder method) {
    Parameter[] parameters = source.getParameters();
    if (parameters.length > 0 && parameters[0].isNamePresent()) {
      method.with(
          MethodParametersAttribute.of(
              Stream.of(parameters)
                  .map(parameter ->
                      MethodParameterInfo.ofParameter(Optional.of(parameter.getName()), 0))
                  .toList()));
    }
    List<TypeAnnotation> typeAnnotations =
        convertType(source.getAnnotatedReturnType(), TargetInfo.ofMethodReturn(), List.of());
    for (int i = 0; i < parameters.length; i++) {
      TargetInfo target = TargetInfo.ofMethodFormalParameter(i);
      typeAnnotations.addAll(convertType(parameters[i].getAnnotatedType(), target, List.of()));
    }
    method
        .with(copyAnnotations(source))
        .with(
            RuntimeVisibleParameterAnnotationsAttribute.of(
                Stream.of(parameters).map(AnnotationCopier::convertAll).toList()))
        .with(RuntimeVisibleTypeAnnotationsAttribute.of(typeAnnotations));
  }

  /// Returns a mutable list of the annotations on `type` and on the types nested in it.
  private static List<TypeAnnotation> convertType(
      AnnotatedType type, TargetInfo target, List<TypePathComponent> path) {
    List<TypeAnnotation> result = new ArrayList<>();
    convertAll(type).forEach(annotation -> result.add(TypeAnnotation.of(target, path, annotation)));
    if (type instanceof AnnotatedArrayType array) {
      AnnotatedType component = array.getAnnotatedGenericComponentType();
      result.addAll(convertType(component, target, append(path, TypePathComponent.ARRAY)));
    } else if (type instanceof AnnotatedParameterizedType generic) {
      AnnotatedType[] arguments = generic.getAnnotatedActualTypeArguments();
      for (int i = 0; i < arguments.length; i++) {
        var argument = TypePathComponent.of(TypePathComponent.Kind.TYPE_ARGUMENT, i);
        result.addAll(convertType(arguments[i], target, append(path, argument)));
      }
    }
    return result;
  }

  private static List<TypePathComponent> append(
      List<TypePathComponent> path, TypePathComponent component) {
    return Stream.concat(path.stream(), Stream.of(component)).toList();
  }

  private static List<Annotation> convertAll(AnnotatedElement source) {
    return Stream.of(source.getDeclaredAnnotations()).map(AnnotationCopier::convert).toList();
  }

  private static Annotation convert(java.lang.annotation.Annotation annotation) {
    List<AnnotationElement> elements =
        Stream.of(annotation.annotationType().getDeclaredMethods())
            .filter(member -> Modifier.isAbstract(member.getModifiers()))
            .map(member ->
                AnnotationElement.of(
                    member.getName(), convertValue(readMember(annotation, member))))
            .toList();
    return Annotation.of(SubclassGenerator.describe(annotation.annotationType()), elements);
  }

  /// Calls the proxy's handler, because this module may have no access to the annotation's type.
  private static Object readMember(Object annotation, Method member) {
    try {
      return Proxy.getInvocationHandler(annotation).invoke(annotation, member, null);
    } catch (Throwable e) {
      throw new DBOSException("Cannot read the annotation " + annotation + ": " + e, e);
    }
  }

  private static AnnotationValue convertValue(Object value) {
    return switch (value) {
      case java.lang.annotation.Annotation nested -> AnnotationValue.ofAnnotation(convert(nested));
      case Enum<?> constant ->
          AnnotationValue.ofEnum(
              SubclassGenerator.describe(constant.getDeclaringClass()), constant.name());
      case Class<?> type -> AnnotationValue.ofClass(SubclassGenerator.describe(type));
      case Object[] elements ->
          AnnotationValue.ofArray(Stream.of(elements).map(AnnotationCopier::convertValue).toList());
      default -> AnnotationValue.of(value);
    };
  }
}
