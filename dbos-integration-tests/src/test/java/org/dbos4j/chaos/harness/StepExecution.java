package org.dbos4j.chaos.harness;

/// One execution of a step's code. Times are microseconds since the epoch.
///
/// @param loadedAt when the process loaded the workflow, which orders the workflow's owners
/// @param startedAt when the step started; the step returns it, so a checkpoint identifies its
///   execution
record StepExecution(
    String process,
    String version,
    String workflowId,
    String queue,
    String step,
    int position,
    int attempt,
    String idempotencyKey,
    long loadedAt,
    long startedAt) {

  Object[] toFields() {
    return new Object[] {
      process,
      version,
      workflowId,
      queue,
      step,
      position,
      attempt,
      idempotencyKey,
      loadedAt,
      startedAt
    };
  }

  static StepExecution of(String[] fields) {
    return new StepExecution(
        fields[0].intern(),
        fields[1].intern(),
        fields[2],
        fields[3].intern(),
        fields[4].intern(),
        Integer.parseInt(fields[5]),
        Integer.parseInt(fields[6]),
        fields[7],
        Long.parseLong(fields[8]),
        Long.parseLong(fields[9]));
  }
}
