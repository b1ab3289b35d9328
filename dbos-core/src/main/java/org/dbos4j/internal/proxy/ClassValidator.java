package org.dbos4j.internal.proxy;

import module java.base;

import java.lang.invoke.MethodHandles.Lookup;
import org.dbos4j.DBOSException;
import org.dbos4j.internal.util.GenericTypes;
import org.jspecify.annotations.Nullable;

/// Rejects the classes and methods that could not be intercepted or replayed.
final class ClassValidator {
  private ClassValidator() {}

  static DBOSException createError(Class<?> type, String reason) {
    return new DBOSException("Cannot register " + type.getName() + ": " + reason + ".");
  }

  static void checkClass(Class<?> type) {
    String problem = findClassProblem(type);
    if (problem != null) {
      throw createError(type, problem);
    }
  }

  /// Reports every invalid method at once.
  static void checkMethods(Lookup lookup, List<AnnotatedMethod> methods) {
    List<String> problems = new ArrayList<>();
    Map<String, AnnotatedMethod> workflows = new HashMap<>();
    if (methods.isEmpty()) {
      problems.add("it has no @Workflow or @Step method. Annotate one with those of org.dbos4j");
    }
    for (AnnotatedMethod method : methods) {
      String problem = findDeclarationProblem(method);
      problem = problem != null ? problem : findSignatureProblem(lookup, method);
      if (problem != null) {
        problems.add(method + " " + problem);
      }
      AnnotatedMethod duplicate =
          method.workflow() == null ? null : workflows.put(method.getStoredName(), method);
      if (duplicate != null) {
        problems.add(
            "%s and %s are both stored as \"%s\". Give each its own @Workflow(name = ...)"
                .formatted(duplicate, method, method.getStoredName()));
      }
    }
    if (!problems.isEmpty()) {
      throw createError(lookup.lookupClass(), String.join(".\n", problems));
    }
  }

  private static @Nullable String findClassProblem(Class<?> type) {
    int modifiers = type.getModifiers();
    if (type.isInterface()) {
      return "it is an interface. Register a class that implements it";
    } else if (type.isRecord() || type.isEnum()) {
      return "it is %s, which cannot be subclassed. Make it a plain class"
          .formatted(type.isRecord() ? "a record" : "an enum");
    } else if (Modifier.isFinal(modifiers) || type.isSealed()) {
      return "its methods are intercepted by a subclass, but it is %1$s. Remove `%1$s`"
          .formatted(type.isSealed() ? "sealed" : "final");
    } else if (Modifier.isAbstract(modifiers)) {
      return "it is abstract. Register a concrete subclass";
    } else if (Modifier.isPrivate(modifiers)) {
      return "it is private, so it cannot be subclassed. Remove `private`";
    } else if (type.getEnclosingClass() != null && !Modifier.isStatic(modifiers)) {
      return "it is an inner class. Make it a top-level or a static nested class";
    } else if (Arrays.stream(type.getDeclaredConstructors())
        .allMatch(constructor -> Modifier.isPrivate(constructor.getModifiers()))) {
      return "it has only private constructors, so it cannot be subclassed. Remove `private`";
    } else if (SubclassGenerator.findGeneratedAncestor(type) != null) {
      return "it is a generated class. Register the class that you wrote";
    }
    return null;
  }

  private static @Nullable String findDeclarationProblem(AnnotatedMethod method) {
    Method implementation = method.getImplementation();
    int forbidden =
        implementation.getModifiers() & (Modifier.PRIVATE | Modifier.STATIC | Modifier.FINAL);
    if (method.workflow() != null && method.step() != null) {
      return "is also a @Step. Keep one of the two annotations";
    } else if (forbidden != 0) {
      return "is %1$s, so calls to it cannot be intercepted. Remove `%1$s`"
          .formatted(Modifier.toString(forbidden));
    } else if (!MethodFinder.isVisible(implementation, method.owner())) {
      return "is package-private in %s, so calls to it cannot be intercepted from another package. Make it protected or public"
          .formatted(implementation.getDeclaringClass().getName());
    }
    return null;
  }

  private static @Nullable String findSignatureProblem(Lookup lookup, AnnotatedMethod method) {
    List<Type> signature = new ArrayList<>(method.parameterTypes());
    signature.add(method.returnType());
    for (Type type : signature) {
      if (GenericTypes.hasVariable(type)) {
        return "has a type variable in `%s`, so stored values could not be read back. Use a concrete type, or register a subclass that supplies one"
            .formatted(type.getTypeName());
      }
    }
    Class<?> returned = GenericTypes.erase(method.returnType());
    if (Future.class.isAssignableFrom(returned)
        || CompletionStage.class.isAssignableFrom(returned)) {
      return "returns %s, which cannot be stored. Return the value itself, and use start or Durable.async to run it in the background"
          .formatted(returned.getSimpleName());
    } else if (BaseStream.class.isAssignableFrom(returned)) {
      return "returns %s, which cannot be stored. Return a List"
          .formatted(returned.getSimpleName());
    }
    try {
      lookup.accessClass(method.getImplementation().getReturnType());
      return null;
    } catch (IllegalAccessException e) {
      return "returns %s, which the registered class cannot access. Make that type public"
          .formatted(returned.getTypeName());
    }
  }
}
