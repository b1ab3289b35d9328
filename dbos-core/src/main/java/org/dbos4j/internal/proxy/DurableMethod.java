package org.dbos4j.internal.proxy;

import module java.base;

import java.lang.invoke.MethodHandles.Lookup;
import org.dbos4j.Step;
import org.dbos4j.Workflow;
import org.jspecify.annotations.Nullable;

/// A workflow or a step of a registered class.
public final class DurableMethod {
  private final int index;
  private final AnnotatedMethod source;
  private final String name;
  private final MethodHandle original;

  DurableMethod(int index, AnnotatedMethod source, Lookup subclass)
      throws ReflectiveOperationException {
    this.index = index;
    this.source = source;
    this.name = source.getStoredName();
    Method method = source.getImplementation();
    MethodType type = MethodType.methodType(method.getReturnType(), method.getParameterTypes());
    this.original =
        subclass
            .findSpecial(source.owner(), method.getName(), type, subclass.lookupClass())
            .asFixedArity()
            .asType(MethodType.genericMethodType(method.getParameterCount() + 1))
            .asSpreader(Object[].class, method.getParameterCount());
  }

  /// The position in [DurableClass#getMethods()].
  public int getIndex() {
    return index;
  }

  /// The implementation, which may have inherited its annotation.
  public Method getMethod() {
    return source.getImplementation();
  }

  /// Set if, and only if, [#getStep()] is not.
  public @Nullable Workflow getWorkflow() {
    return source.workflow();
  }

  /// Set if, and only if, [#getWorkflow()] is not.
  public @Nullable Step getStep() {
    return source.step();
  }

  /// The stored name.
  public String getName() {
    return name;
  }

  /// The generic parameter types, as the registered class sees them.
  public Type[] getParameterTypes() {
    return source.parameterTypes().toArray(new Type[0]);
  }

  /// The generic return type, as the registered class sees it.
  public Type getReturnType() {
    return source.returnType();
  }

  /// Runs the user's code without interception, and throws whatever it throws.
  public @Nullable Object invokeOriginal(Object target, @Nullable Object[] args) throws Throwable {
    return (Object) original.invokeExact(target, args);
  }

  /// The method as a message names it, such as `@Step Crawler.fetch(String)`.
  @Override
  public String toString() {
    return source.toString();
  }
}
