package org.dbos4j.internal.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Set;
import org.junit.jupiter.api.Test;

class SqlFileTest {
  private static final SqlFile SHARED =
      SqlFile.parse("Shared", "-- name: after(column, bound)\n${column} > ${bound}");
  private static final SqlFile FILE =
      SqlFile.parse(
          "Tasks",
"""
-- name: find(table)
-- A comment may mention :anything.
SELECT id FROM ${table} WHERE ${after(id, :last_id)}
--#if locked
  --#if skip
FOR UPDATE SKIP LOCKED
  --#else
FOR UPDATE
  --#end
--#end
""",
          SHARED);

  @Test
  void rendersFragmentsAndParametersWithoutComments() {
    SqlTemplate statement = FILE.getStatement("find", Set.of(), "task");
    assertThat(statement.text).isEqualTo("/* Tasks.find */ SELECT id FROM task WHERE id > ?");
    assertThat(statement.parameters).containsExactly("last_id");
  }

  @Test
  void nestedConditionRequiresTheOuterFlag() {
    assertThat(FILE.render("find", Set.of("locked"), "t")).endsWith("\nFOR UPDATE");
    assertThat(FILE.render("find", Set.of("locked", "skip"), "t"))
        .endsWith("\nFOR UPDATE SKIP LOCKED");
    assertThat(FILE.render("find", Set.of("skip"), "t")).doesNotContain("FOR UPDATE");
  }

  @Test
  void unknownSectionOrWrongArgumentCountIsRejected() {
    assertThatThrownBy(() -> FILE.getStatement("missing"))
        .hasMessageContainingAll("Tasks.sql", "missing");
    assertThatThrownBy(() -> FILE.getStatement("find"))
        .hasMessageContaining("find with 0 parameters");
  }
}
