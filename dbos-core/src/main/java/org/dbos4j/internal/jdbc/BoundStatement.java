package org.dbos4j.internal.jdbc;

import module java.base;

import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/// A statement with its parameter values and the handler for its rows.
public final class BoundStatement {
  /// Consumes one row.
  public interface RowHandler {
    void accept(ResultSet row) throws SQLException;
  }

  /// Maps one row to a value.
  public interface RowMapper<T> {
    T map(ResultSet row) throws SQLException;
  }

  private static final String[] NO_TEXTS = {};

  SqlTemplate template;
  private final Map<String, @Nullable Object> values = new HashMap<>();
  private final List<String> nullColumns = new ArrayList<>(0);
  @Nullable RowHandler handler;
  boolean endsRoundTrip;

  BoundStatement(SqlTemplate template) {
    this.template = template;
  }

  /// Only text may be null. An absent number is sent as 0, so that the parameter's type never
  /// changes.
  public BoundStatement with(String parameter, @Nullable Object value) {
    values.put(parameter, value);
    return this;
  }

  public <T> BoundStatement withLongs(String parameter, List<T> items, ToLongFunction<T> column) {
    long[] array = new long[items.size()];
    for (int i = 0; i < array.length; i++) {
      array[i] = column.applyAsLong(items.get(i));
    }
    return with(parameter, array);
  }

  public BoundStatement withLongs(String parameter, List<Long> items) {
    return withLongs(parameter, items, item -> item);
  }

  public <T> BoundStatement withInts(String parameter, List<T> items, ToIntFunction<T> column) {
    int[] array = new int[items.size()];
    for (int i = 0; i < array.length; i++) {
      array[i] = column.applyAsInt(items.get(i));
    }
    return with(parameter, array);
  }

  /// A column of nulls is sent as an empty array, which `unnest` pads to the length of the others.
  public <T> BoundStatement withTexts(
      String parameter, List<T> items, Function<T, @Nullable String> column) {
    @Nullable String[] array = new String[items.size()];
    boolean hasValue = false;
    for (int i = 0; i < array.length; i++) {
      array[i] = column.apply(items.get(i));
      hasValue |= array[i] != null;
    }
    return hasValue ? with(parameter, array) : withEmpty(parameter, NO_TEXTS);
  }

  /// Like [#withLongs], for a column that is usually absent. The statement reads 0 as null.
  public <T> BoundStatement withSparseLongs(
      String parameter, List<T> items, ToLongFunction<T> column) {
    for (T item : items) {
      if (column.applyAsLong(item) != 0) {
        return withLongs(parameter, items, column);
      }
    }
    return withEmpty(parameter, new long[0]);
  }

  private BoundStatement withEmpty(String parameter, Object array) {
    nullColumns.add(parameter);
    return with(parameter, array);
  }

  /// Removes the null columns from the statement, and for a single row also the `unnest` calls. The
  /// planner then drops the expressions that depend on them, which shortens each execution.
  public BoundStatement specializeFor(List<?> rows) {
    template = template.getSpecialization(new SqlTemplate.Shape(nullColumns, rows.size() == 1));
    return this;
  }

  /// Reads this statement's reply before the next statement is sent. The driver sends a whole round
  /// trip before it reads, so a long reply could otherwise block both ends on full socket buffers.
  public BoundStatement endRoundTrip() {
    endsRoundTrip = true;
    return this;
  }

  public BoundStatement onRow(RowHandler handler) {
    this.handler = handler;
    return this;
  }

  /// Returns the index of the next statement's first parameter.
  int bind(PreparedStatement statement, int firstIndex) throws SQLException {
    int index = firstIndex;
    for (String parameter : template.parameters) {
      Object value = values.get(parameter);
      if (value != null) {
        statement.setObject(index++, value);
      } else if (values.containsKey(parameter)) {
        statement.setString(index++, null);
      } else {
        throw new IllegalStateException("No value for :" + parameter + " in " + template.text);
      }
    }
    return index;
  }
}
