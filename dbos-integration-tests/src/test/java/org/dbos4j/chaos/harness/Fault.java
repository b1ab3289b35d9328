package org.dbos4j.chaos.harness;

/// The faults that the harness injects.
public enum Fault {
  KILL(2),
  /// SIGSTOP for longer than the lease.
  FREEZE(3),
  RESTART(1),
  VERSION_CHANGE(1),
  POSTGRES_CRASH(1),
  TERMINATED_BACKENDS(4),
  CLOSED_CONNECTIONS(4),
  LOST_COMMIT_REPLIES(6),
  STALL(3);

  /// The relative frequency. Faults that start a new process are slow, and so have a low weight.
  final int weight;

  Fault(int weight) {
    this.weight = weight;
  }
}
