package org.dbos4j.internal.db.task;

import java.util.List;
import org.dbos4j.internal.jdbc.BoundStatement;
import org.dbos4j.internal.jdbc.SqlFile;
import org.dbos4j.internal.jdbc.SqlTemplate;
import org.dbos4j.internal.model.HistoryGuard;

/// Enforces [HistoryGuard]s, so that no history is stored with a gap.
public final class HistoryGuardCheck {
  private static final SqlTemplate CHECK =
      SqlFile.load(HistoryGuardCheck.class).getStatement("check");

  private HistoryGuardCheck() {}

  /// The statement must precede the guarded writes in their transaction.
  public static BoundStatement bind(List<HistoryGuard.Entry> entries) {
    return CHECK
        .bind()
        .withLongs("ids", entries, entry -> entry.token().rowId())
        .withLongs("claims", entries, entry -> entry.token().claim())
        .withInts("positions", entries, HistoryGuard.Entry::position)
        .withInts("attempts", entries, HistoryGuard.Entry::attempt);
  }
}
