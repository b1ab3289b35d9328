package org.dbos4j.internal.model.request;

import java.lang.reflect.Type;
import org.dbos4j.internal.util.Preconditions;

/// A step without its code.
public record StepDefinition(String name, Type resultType, RetryPolicy policy) {
  public StepDefinition {
    Preconditions.checkName("The step's name", name);
  }
}
