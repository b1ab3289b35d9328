package org.dbos4j.internal.db.search;

/// The index from which a search reads the rows that it then filters.
enum DrivingIndex {
  /// The primary key, for a list of candidates.
  ROW_IDS,
  /// The index of the ID prefix, the parent or the first attribute.
  SELECTIVE,
  /// The indexes of the tasks and the outcomes.
  STATE,
  /// The index of the workflows by queue and name.
  QUEUE_AND_NAME
}
