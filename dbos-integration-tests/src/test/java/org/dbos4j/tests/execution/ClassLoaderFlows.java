package org.dbos4j.tests.execution;

import java.util.List;
import org.dbos4j.Durable;
import org.dbos4j.Step;
import org.dbos4j.Workflow;

/// The workflows of [ClassLoaderTest], which defines this class in a class loader of its own.
public class ClassLoaderFlows {
  @Workflow
  public List<String> listLoaderNames() {
    return List.of(getLoaderName(), readInTimedStep(), Durable.async(this::readInStep).result());
  }

  @Step
  public String readInStep() {
    return getLoaderName();
  }

  @Step(timeoutMillis = 60_000)
  public String readInTimedStep() {
    return getLoaderName();
  }

  private static String getLoaderName() {
    return Thread.currentThread().getContextClassLoader().getName();
  }
}
