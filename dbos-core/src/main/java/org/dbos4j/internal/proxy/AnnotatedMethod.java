package org.dbos4j.internal.proxy;

import module java.base;

import org.dbos4j.Step;
import org.dbos4j.Workflow;
import org.dbos4j.internal.util.GenericTypes;
import org.jspecify.annotations.Nullable;

/// A workflow or step method of the class `owner`.
///
/// @param declarations the implementation, then the methods that it overrides
record AnnotatedMethod(
    Class<?> owner,
    List<Method> declarations,
    @Nullable Workflow workflow,
    @Nullable Step step,
    List<Type> parameterTypes,
    Type returnType) {

  Method getImplementation() {
    return declarations.getFirst();
  }

  String getStoredName() {
    String method = getImplementation().getName();
    if (workflow != null) {
      return workflow.name().isEmpty() ? owner.getSimpleName() + "." + method : workflow.name();
    }
    return step == null || step.name().isEmpty() ? method : step.name();
  }

  @Override
  public String toString() {
    return (workflow != null ? "@Workflow " : "@Step ")
        + owner.getSimpleName()
        + "."
        + getImplementation().getName()
        + GenericTypes.formatParameters(getImplementation());
  }
}
