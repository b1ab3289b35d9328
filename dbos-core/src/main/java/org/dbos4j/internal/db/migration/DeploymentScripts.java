package org.dbos4j.internal.db.migration;

import static java.util.stream.Collectors.joining;

import module java.base;

import org.dbos4j.internal.jdbc.Schema;

/// Generates SQL for a deployment that sets up the database with its own tools.
public final class DeploymentScripts {
  private static final Pattern CREATED =
      Pattern.compile("^CREATE (TABLE|SEQUENCE|FUNCTION) \"dbos\"\\.(\\w+)", Pattern.MULTILINE);

  private DeploymentScripts() {}

  public static String getMigrationScript(String schemaName) {
    Schema schema = new Schema(schemaName);
    return "CREATE SCHEMA IF NOT EXISTS %s;\n%s"
        .formatted(schema.getIdentifier(), Migrations.getScript(schema, 0));
  }

  /// Grants on each object that the migrations create, because the schema may also contain the
  /// user's objects.
  public static String getGrantScript(String schemaName, String roleName) {
    String schema = new Schema(schemaName).getIdentifier();
    // A role's name is quoted like a schema's.
    String role = new Schema(roleName).getIdentifier();
    List<String> grants = new ArrayList<>();
    grants.add("USAGE ON SCHEMA " + schema);
    grants.add("SELECT ON TABLE " + schema + ".dbos4j_migration");
    for (Matcher each = CREATED.matcher(Migrations.getScript(new Schema("dbos"), 0));
        each.find(); ) {
      String kind = each.group(1);
      String privileges =
          switch (kind) {
            case "TABLE" -> "SELECT, INSERT, UPDATE, DELETE";
            case "SEQUENCE" -> "USAGE, SELECT";
            default -> "EXECUTE";
          };
      grants.add("%s ON %s %s.%s".formatted(privileges, kind, schema, each.group(2)));
    }
    return grants.stream()
        .map(grant -> "GRANT " + grant + " TO " + role + ";\n")
        .collect(joining());
  }
}
