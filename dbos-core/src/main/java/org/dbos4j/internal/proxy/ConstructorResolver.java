package org.dbos4j.internal.proxy;

import static java.util.stream.Collectors.joining;

import module java.base;

import java.lang.reflect.Array;
import org.dbos4j.DBOSException;
import org.dbos4j.internal.util.GenericTypes;
import org.jspecify.annotations.Nullable;

/// Chooses and calls a constructor by Java's rules (JLS 15.12.2). A boxed argument counts as the
/// primitive that the caller most likely wrote.
final class ConstructorResolver {
  private static final List<Class<?>> WIDENING =
      List.of(byte.class, short.class, int.class, long.class, float.class, double.class);

  private enum Phase {
    STRICT,
    BOXING,
    VARARGS
  }

  private final Class<?> type;
  private final List<Constructor<?>> all;

  ConstructorResolver(Class<?> type, Class<?> subclass) {
    this.type = type;
    this.all = List.of(subclass.getDeclaredConstructors());
  }

  Object construct(@Nullable Object @Nullable [] args) {
    // Java passes a single null, or a single array such as a String[], as the varargs array itself.
    @Nullable Object[] single = {args};
    boolean isSingle = args == null || (args.getClass() != Object[].class && accepts(single));
    @Nullable Object[] actual = isSingle || args == null ? single : args;
    for (Phase phase : Phase.values()) {
      List<Constructor<?>> applicable = findApplicable(actual, phase);
      if (!applicable.isEmpty()) {
        Constructor<?> chosen = findMostSpecific(applicable, actual, phase);
        return invoke(chosen, phase == Phase.VARARGS ? packVarargs(chosen, actual) : actual);
      }
    }
    throw createResolutionError(
        "no constructor takes", actual, "Pass the arguments of one of", all);
  }

  private boolean accepts(@Nullable Object[] args) {
    return !findApplicable(args, Phase.BOXING).isEmpty();
  }

  private List<Constructor<?>> findApplicable(@Nullable Object[] args, Phase phase) {
    return all.stream().filter(constructor -> isApplicable(constructor, args, phase)).toList();
  }

  private static boolean isApplicable(
      Constructor<?> constructor, @Nullable Object[] args, Phase phase) {
    int count = constructor.getParameterCount();
    boolean arityFits =
        phase == Phase.VARARGS
            ? constructor.isVarArgs() && args.length >= count - 1
            : args.length == count;
    return arityFits
        && IntStream.range(0, args.length)
            .allMatch(i -> isAssignable(args[i], getParameterType(constructor, i, phase), phase));
  }

  private static boolean isAssignable(@Nullable Object arg, Class<?> parameter, Phase phase) {
    if (arg == null) {
      return !parameter.isPrimitive();
    }
    Class<?> unboxed = MethodType.methodType(arg.getClass()).unwrap().returnType();
    return isSubtype(unboxed, parameter) || (phase != Phase.STRICT && parameter.isInstance(arg));
  }

  private static boolean isSubtype(Class<?> narrow, Class<?> wide) {
    int rank = WIDENING.indexOf(narrow == char.class ? short.class : narrow);
    return wide.isAssignableFrom(narrow) || (rank >= 0 && rank < WIDENING.indexOf(wide));
  }

  private static Class<?> getParameterType(Constructor<?> constructor, int index, Phase phase) {
    Class<?>[] parameters = constructor.getParameterTypes();
    int last = parameters.length - 1;
    return phase == Phase.VARARGS && index >= last
        ? parameters[last].getComponentType()
        : parameters[index];
  }

  private Constructor<?> findMostSpecific(
      List<Constructor<?>> applicable, @Nullable Object[] args, Phase phase) {
    List<Constructor<?>> best =
        applicable.stream()
            .filter(one -> applicable.stream().allMatch(other -> isAsSpecific(one, other, phase)))
            .toList();
    if (best.size() != 1) {
      throw createResolutionError(
          "several constructors take", args, "Remove or change one of", applicable);
    }
    return best.get(0);
  }

  private static boolean isAsSpecific(Constructor<?> one, Constructor<?> other, Phase phase) {
    return IntStream.range(0, Math.max(one.getParameterCount(), other.getParameterCount()))
        .allMatch(
            i -> isSubtype(getParameterType(one, i, phase), getParameterType(other, i, phase)));
  }

  private static @Nullable Object[] packVarargs(
      Constructor<?> constructor, @Nullable Object[] args) {
    int last = constructor.getParameterCount() - 1;
    Object rest =
        Array.newInstance(getParameterType(constructor, last, Phase.VARARGS), args.length - last);
    for (int i = last; i < args.length; i++) {
      Array.set(rest, i - last, args[i]);
    }
    @Nullable Object[] gathered = Arrays.copyOf(args, last + 1, Object[].class);
    gathered[last] = rest;
    return gathered;
  }

  private Object invoke(Constructor<?> constructor, @Nullable Object[] args) {
    try {
      constructor.setAccessible(true);
      return constructor.newInstance(args);
    } catch (ReflectiveOperationException e) {
      Throwable cause = e instanceof InvocationTargetException ? e.getCause() : e;
      if (cause instanceof RuntimeException unchecked) {
        throw unchecked;
      } else if (cause instanceof Error error) {
        throw error;
      }
      throw new DBOSException("The constructor of " + type.getName() + " threw " + cause, cause);
    }
  }

  /// Names the arguments' types only: a value may be a secret.
  private DBOSException createResolutionError(
      String problem, @Nullable Object[] args, String advice, List<Constructor<?>> candidates) {
    String given =
        Arrays.stream(args)
            .map(arg -> arg == null ? "null" : arg.getClass().getSimpleName())
            .collect(joining(", "));
    String listed =
        candidates.stream()
            .map(candidate -> type.getSimpleName() + GenericTypes.formatParameters(candidate))
            .sorted()
            .collect(joining(", "));
    return ClassValidator.createError(
        type, "%s (%s). %s: %s".formatted(problem, given, advice, listed));
  }
}
