package org.dbos4j.bench.features;

import module java.base;

import org.dbos4j.Durable;
import org.dbos4j.Step;
import org.dbos4j.Workflow;
import org.dbos4j.WorkflowHandle;
import org.dbos4j.bench.targets.ComparisonWorkflows;

/// A workflow for each feature that is timed.
public class FeatureWorkflows {
  static final String STREAM = "items";

  private final Semaphore requests;

  public FeatureWorkflows(Semaphore requests) {
    this.requests = requests;
  }

  @Workflow
  public String echo(String value) {
    return copy(value);
  }

  @Step
  public String copy(String value) {
    return value;
  }

  @Workflow
  public String echoInThreeSteps(String value) {
    return copy(copy(copy(value)));
  }

  @Workflow
  public Invoice echoInvoiceInThreeSteps(Invoice invoice) {
    return copyInvoice(copyInvoice(copyInvoice(invoice)));
  }

  @Step
  public Invoice copyInvoice(Invoice invoice) {
    return invoice;
  }

  @Workflow
  public void throwException() {
    throw new IllegalArgumentException("This workflow is meant to fail.");
  }

  @Workflow
  public int startChildren(int childCount) {
    List<WorkflowHandle<Integer>> handles =
        IntStream.range(0, childCount).mapToObj(_ -> Durable.start(() -> returnOne())).toList();
    return handles.stream().mapToInt(WorkflowHandle::result).sum();
  }

  @Workflow
  public int returnOne() {
    return 1;
  }

  /// Each iteration requests a message in a step, and then waits for it.
  @Workflow
  public int exchangeMessages(int messageCount) {
    int sum = 0;
    for (int i = 0; i < messageCount; i++) {
      requestMessage();
      sum +=
          Durable.recv(ComparisonWorkflows.TOPIC, Integer.class, ComparisonWorkflows.LONG_TIMEOUT)
              .orElseThrow();
    }
    return sum;
  }

  @Step
  public void requestMessage() {
    requests.release();
  }

  @Workflow
  public void writeItems(int itemCount) {
    for (int i = 0; i < itemCount; i++) {
      Durable.writeStream(STREAM, i);
    }
  }
}
