package org.dbos4j.internal.db.search;

import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.dbos4j.WorkflowStatus;
import org.dbos4j.internal.db.GoldenFile;
import org.dbos4j.internal.db.search.WorkflowSearchSql.Form;
import org.dbos4j.internal.jdbc.SqlTemplate;
import org.dbos4j.internal.model.request.SearchCriteria;
import org.junit.jupiter.api.Test;

class WorkflowSearchSqlTest {
  @Test
  void renderedStatementsMatchTheGoldenFile() throws IOException {
    Map<String, SqlTemplate> statements = new LinkedHashMap<>();
    statements.put("All workflows", build(Form.PAGE, DrivingIndex.QUEUE_AND_NAME, _ -> {}));
    statements.put(
        "Candidates with a prefix",
        build(Form.PAGE, DrivingIndex.ROW_IDS, draft -> draft.prefix = "order-"));
    statements.put(
        "Count by prefix",
        build(Form.COUNT, DrivingIndex.SELECTIVE, draft -> draft.prefix = "order-"));
    statements.put(
        "Any children", build(Form.ANY, DrivingIndex.SELECTIVE, draft -> draft.parent = "order-7"));
    statements.put(
        "By attribute and version",
        build(
            Form.PAGE,
            DrivingIndex.SELECTIVE,
            draft -> {
              draft.attributes = Map.of("tenant", "acme");
              draft.version = "2";
            }));
    statements.put(
        "Failed or enqueued",
        build(
            Form.PAGE,
            DrivingIndex.STATE,
            draft -> draft.statuses = Set.of(WorkflowStatus.ERROR, WorkflowStatus.ENQUEUED)));
    statements.put(
        "By version", build(Form.PAGE, DrivingIndex.STATE, draft -> draft.version = "2"));
    statements.put(
        "By name and finish time",
        build(
            Form.PAGE,
            DrivingIndex.STATE,
            draft -> {
              draft.name = "Orders.place";
              draft.finishedBeforeMicros = 1;
            }));
    GoldenFile.assertMatches("search-statements.sql", statements);
  }

  private static SqlTemplate build(
      Form form, DrivingIndex index, Consumer<SearchCriteria.Draft> conditions) {
    SearchCriteria criteria = SearchCriteria.ALL.with(conditions);
    return WorkflowSearchSql.build(form, criteria, index, criteria.name() != null);
  }
}
