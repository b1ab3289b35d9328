package org.dbos4j.internal.jdbc;

import module java.base;

import org.jspecify.annotations.Nullable;

/// One statement with `:named` parameters, in which `dbos.` is a placeholder for the schema.
public final class SqlTemplate {
  private static final Pattern PARAMETER = Pattern.compile("(?<!:):([a-zA-Z]\\w*)");

  private static final Pattern COLUMN = Pattern.compile("unnest\\(:(\\w+)::(\\w+)\\[]\\)");
  private static final String ROW_NUMBERS = "generate_series(0, :count - 1)";

  /// The array parameters that contain only nulls, and whether the others have exactly one element.
  record Shape(List<String> nullColumns, boolean singleRow) {}

  private final String source;
  private final Map<Shape, SqlTemplate> specializations = new ConcurrentHashMap<>();
  final String text;
  final List<String> parameters;

  public SqlTemplate(String source) {
    this.source = source;
    text = PARAMETER.matcher(source.strip()).replaceAll("?");
    parameters = PARAMETER.matcher(source).results().map(match -> match.group(1)).toList();
  }

  SqlTemplate getSpecialization(Shape shape) {
    return specializations.computeIfAbsent(shape, this::specialize);
  }

  private SqlTemplate specialize(Shape shape) {
    String replacement = shape.singleRow ? "(:$1::$2[])[1]" : "$0";
    return new SqlTemplate(
        COLUMN
            .matcher(shape.singleRow ? source.replace(ROW_NUMBERS, "0") : source)
            .replaceAll(
                column -> shape.nullColumns.contains(column.group(1)) ? "NULL::$2" : replacement));
  }

  public BoundStatement bind() {
    return new BoundStatement(this);
  }

  /// The SQL with its named parameters.
  @Override
  public String toString() {
    return source;
  }

  public BoundStatement with(String parameter, @Nullable Object value) {
    return bind().with(parameter, value);
  }
}
