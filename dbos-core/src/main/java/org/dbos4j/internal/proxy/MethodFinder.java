package org.dbos4j.internal.proxy;

import module java.base;

import org.dbos4j.Step;
import org.dbos4j.Workflow;
import org.dbos4j.internal.util.GenericTypes;

/// Finds the workflows and steps of a class, wherever in its hierarchy they are annotated.
final class MethodFinder {
  private static final ClassValue<Boolean> HAS_ANY =
      new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
          return type.getClassLoader() != null
              && (declaresAny(type)
                  || (type.getSuperclass() != null && get(type.getSuperclass()))
                  || Arrays.stream(type.getInterfaces()).anyMatch(this::get));
        }
      };

  private final Class<?> type;
  private final GenericTypes types;

  private MethodFinder(Class<?> type) {
    this.type = type;
    this.types = new GenericTypes(type);
  }

  static boolean hasAny(Class<?> type) {
    return HAS_ANY.get(type);
  }

  /// The annotated methods, in an order that is the same on every run.
  static List<AnnotatedMethod> find(Class<?> type) {
    MethodFinder finder = new MethodFinder(type);
    List<AnnotatedMethod> found = new ArrayList<>();
    for (List<Method> declarations : finder.getOverrideChains()) {
      declarations.stream()
          .filter(MethodFinder::isAnnotated)
          .findFirst()
          .ifPresent(nearest -> found.add(finder.describe(declarations, nearest)));
    }
    found.sort(Comparator.comparing(AnnotatedMethod::toString));
    return found;
  }

  /// Whether a subclass that is generated beside `type` could override the method.
  static boolean isVisible(Method method, Class<?> type) {
    Class<?> declarer = method.getDeclaringClass();
    return (method.getModifiers() & (Modifier.PUBLIC | Modifier.PROTECTED)) != 0
        || (!Modifier.isPrivate(method.getModifiers())
            && declarer.getPackageName().equals(type.getPackageName())
            && declarer.getModule().equals(type.getModule()));
  }

  private static boolean declaresAny(Class<?> type) {
    try {
      return Arrays.stream(type.getDeclaredMethods()).anyMatch(MethodFinder::isAnnotated);
    } catch (NoClassDefFoundError _) {
      // Fields and containers hold third-party objects whose optional dependencies are absent.
      return false;
    }
  }

  private static boolean isAnnotated(Method method) {
    return method.isAnnotationPresent(Workflow.class) || method.isAnnotationPresent(Step.class);
  }

  private AnnotatedMethod describe(List<Method> declarations, Method annotated) {
    Method implementation = declarations.getFirst();
    return new AnnotatedMethod(
        type,
        declarations,
        annotated.getAnnotation(Workflow.class),
        annotated.getAnnotation(Step.class),
        types.resolve(implementation.getGenericParameterTypes()),
        types.resolve(implementation.getGenericReturnType()));
  }

  /// Each implementation, followed by the methods that it overrides.
  private List<List<Method>> getOverrideChains() {
    List<List<Method>> chains = new ArrayList<>();
    for (Class<?> declarer : getHierarchy()) {
      for (Method method : declarer.getDeclaredMethods()) {
        if (!method.isSynthetic()) {
          findOrAddChain(method, chains).add(method);
        }
      }
    }
    return chains;
  }

  private List<Method> findOrAddChain(Method method, List<List<Method>> chains) {
    for (List<Method> chain : chains) {
      if (chain.stream().anyMatch(lower -> overrides(lower, method))) {
        return chain;
      }
    }
    List<Method> chain = new ArrayList<>();
    chains.add(chain);
    return chain;
  }

  private boolean overrides(Method lower, Method upper) {
    return lower.getName().equals(upper.getName())
        && !Modifier.isStatic(lower.getModifiers() | upper.getModifiers())
        && isVisible(upper, lower.getDeclaringClass())
        && (Arrays.equals(lower.getParameterTypes(), upper.getParameterTypes())
            || getErasedParameters(lower).equals(getErasedParameters(upper)));
  }

  private List<?> getErasedParameters(Method method) {
    return types.resolve(method.getGenericParameterTypes()).stream()
        .map(GenericTypes::erase)
        .toList();
  }

  /// Classes before interfaces, and each type before its supertypes: the order of overriding.
  private List<Class<?>> getHierarchy() {
    List<Class<?>> classes = new ArrayList<>();
    List<Class<?>> interfaces = new ArrayList<>();
    for (Class<?> c = type; c != null; c = c.getSuperclass()) {
      classes.add(c);
      prependInterfaces(c, interfaces);
    }
    classes.addAll(interfaces);
    return classes;
  }

  private static void prependInterfaces(Class<?> type, List<Class<?>> interfaces) {
    for (Class<?> implemented : type.getInterfaces()) {
      if (!interfaces.contains(implemented)) {
        prependInterfaces(implemented, interfaces);
        interfaces.addFirst(implemented);
      }
    }
  }
}
