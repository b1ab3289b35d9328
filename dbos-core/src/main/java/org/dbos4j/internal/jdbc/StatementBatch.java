package org.dbos4j.internal.jdbc;

import module java.base;

/// Statements that are sent in one round trip. Each sees what was committed before it began.
public final class StatementBatch {
  final List<BoundStatement> statements = new ArrayList<>();
  final List<BoundStatement> trailingStatements = new ArrayList<>(0);
  private final List<Runnable> commitActions = new ArrayList<>();
  Duration lockTimeout = Duration.ofSeconds(2);
  Duration replyTimeout = Duration.ofSeconds(60);
  boolean pinnedPlans = true;
  boolean durable = true;

  public static StatementBatch of(BoundStatement... statements) {
    StatementBatch batch = new StatementBatch();
    batch.statements.addAll(List.of(statements));
    return batch;
  }

  public StatementBatch add(BoundStatement statement) {
    statements.add(statement);
    return this;
  }

  public StatementBatch addAll(StatementBatch other) {
    statements.addAll(other.statements);
    return this;
  }

  /// Lets the planner use statistics, for statements that read much of a table.
  public StatementBatch withCustomPlans() {
    pinnedPlans = false;
    return this;
  }

  /// Does not wait for the WAL flush. Use it only for data that may be lost, such as a heartbeat or
  /// a notification.
  public StatementBatch withoutDurability() {
    durable = false;
    return this;
  }

  /// Adds a statement that follows the commit in the same round trip.
  public StatementBatch addAfterCommit(BoundStatement statement) {
    trailingStatements.add(statement);
    return this;
  }

  public StatementBatch withTimeouts(Duration lockTimeout, Duration replyTimeout) {
    this.lockTimeout = lockTimeout;
    this.replyTimeout = replyTimeout;
    return this;
  }

  public boolean isEmpty() {
    return statements.isEmpty();
  }

  public StatementBatch onCommit(Runnable action) {
    commitActions.add(action);
    return this;
  }

  void runCommitActions() {
    commitActions.forEach(Runnable::run);
  }
}
