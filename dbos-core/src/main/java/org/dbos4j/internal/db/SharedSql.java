package org.dbos4j.internal.db;

import org.dbos4j.internal.jdbc.SqlFile;

/// SQL fragments that several classes use.

public final class SharedSql {
  public static final SqlFile FILE = SqlFile.load(SharedSql.class);

  private SharedSql() {}

  /// Loads the `.sql` resource of `owner`, which may use the shared fragments.
  public static SqlFile load(Class<?> owner) {
    return SqlFile.load(owner, FILE);
  }
}
