package org.dbos4j.internal.jdbc;

import static java.util.stream.Collectors.joining;

import module java.base;

import java.sql.SQLException;
import org.dbos4j.DBOSException;
import org.postgresql.core.Utils;

/// Substitutes the configured schema name into SQL.
public final class Schema {
  /// Matches the schema as a qualifier, as a qualifier inside a literal, and alone in a literal.
  private static final Pattern PLACEHOLDER = Pattern.compile("'dbos'|'dbos\\.|\\bdbos\\.");

  private static final int MAX_CACHED_TEXTS = 512;

  private final String name;
  private final String identifier;
  private final Map<List<SqlTemplate>, String> texts = new ConcurrentHashMap<>();

  public Schema(String name) {
    this.name = name;
    try {
      identifier = Utils.escapeIdentifier(null, name).toString();
    } catch (SQLException e) {
      throw new DBOSException("schema is not a valid identifier: " + e.getMessage(), e);
    }
  }

  public String getIdentifier() {
    return identifier;
  }

  public String expand(String sql) {
    // A random dollar quote ensures that no schema name can end a function body early.
    String quoted =
        sql.contains("$$")
            ? sql.replace("$$", "$q" + UUID.randomUUID().toString().replace("-", "") + "$")
            : sql;
    return PLACEHOLDER
        .matcher(quoted)
        .replaceAll(match ->
            Matcher.quoteReplacement(
                switch (match.group()) {
                  case "'dbos'" -> "'" + escapeLiteral(name) + "'";
                  case "'dbos." -> "'" + escapeLiteral(identifier) + ".";
                  default -> identifier + ".";
                }));
  }

  String getText(List<BoundStatement> statements) {
    List<SqlTemplate> templates = new ArrayList<>(statements.size());
    for (BoundStatement statement : statements) {
      templates.add(statement.template);
    }
    if (texts.size() > MAX_CACHED_TEXTS) {
      texts.clear();
    }
    return texts.computeIfAbsent(
        templates,
        key -> expand(key.stream().map(template -> template.text).collect(joining(";\n"))));
  }

  private static String escapeLiteral(String text) {
    return text.replace("'", "''");
  }
}
