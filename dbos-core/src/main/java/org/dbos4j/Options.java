package org.dbos4j;

import java.sql.Connection;
import org.dbos4j.internal.model.request.RetryPolicy;
import org.dbos4j.internal.model.request.StartOptions;
import org.jspecify.annotations.Nullable;

/// The implementations of the option types. Those are interfaces because Java lets a class's static
/// method be called on an instance, so `options.timeout(t).id(id)` would compile and drop the
/// timeout.
final class Options {
  record OfWorkflow(StartOptions values) implements WorkflowOptions {
    static final OfWorkflow DEFAULTS = new OfWorkflow(StartOptions.DEFAULT);

    /// Omits the values, which include a message's payload and a connection.
    @Override
    public String toString() {
      return "WorkflowOptions";
    }
  }

  record OfStep(RetryPolicy policy) implements StepOptions {
    static final OfStep DEFAULTS = new OfStep(RetryPolicy.DEFAULT);
  }

  record OfSend(@Nullable String key, @Nullable Connection transaction) implements SendOptions {
    @Override
    public String toString() {
      return "SendOptions";
    }
  }

  private Options() {}

  static StartOptions unwrap(WorkflowOptions options) {
    return ((OfWorkflow) options).values;
  }

  static RetryPolicy unwrap(StepOptions options) {
    return ((OfStep) options).policy;
  }

  static OfSend unwrap(SendOptions options) {
    return (OfSend) options;
  }
}
