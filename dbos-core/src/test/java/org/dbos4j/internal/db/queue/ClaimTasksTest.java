package org.dbos4j.internal.db.queue;

import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;
import org.dbos4j.internal.db.GoldenFile;
import org.dbos4j.internal.jdbc.SqlTemplate;
import org.junit.jupiter.api.Test;

class ClaimTasksTest {
  @Test
  void renderedStatementsMatchTheGoldenFile() throws IOException {
    Map<String, SqlTemplate> statements = new LinkedHashMap<>();
    statements.put("Enqueued, no limit", render(ClaimSource.ENQUEUED, false, false));
    statements.put("Enqueued, concurrency and rate", render(ClaimSource.ENQUEUED, false, true));
    statements.put("Enqueued by key, no limit", render(ClaimSource.ENQUEUED, true, false));
    statements.put("Enqueued by key, every limit", render(ClaimSource.ENQUEUED, true, true));
    statements.put("Delegate, every limit", render(ClaimSource.DELEGATE, true, true));
    statements.put(
        "Resumable, to which no limit applies", render(ClaimSource.RESUMABLE, true, true));
    statements.put("Quarantined", render(ClaimSource.QUARANTINED, false, false));
    GoldenFile.assertMatches("claim-statements.sql", statements);
  }

  private static SqlTemplate render(ClaimSource source, boolean byKey, boolean limited) {
    return new ClaimTasks.Variant(
            source, byKey, limited, limited, byKey && limited, byKey && limited)
        .render();
  }
}
