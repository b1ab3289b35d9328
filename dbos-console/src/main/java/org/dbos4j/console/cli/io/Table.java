package org.dbos4j.console.cli.io;

import static java.util.stream.Collectors.joining;

import module java.base;

import org.jspecify.annotations.Nullable;

/// Prints items in aligned columns.
public final class Table<T> {
  /// Column widths are computed per chunk, so that a long listing need not fit in memory.
  private static final int ROWS_PER_CHUNK = 1000;

  private final String itemsName;
  private final Map<String, Function<T, @Nullable Object>> columns = new LinkedHashMap<>();

  public Table(String itemsName) {
    this.itemsName = itemsName;
  }

  public Table<T> addColumn(String heading, Function<T, @Nullable Object> value) {
    columns.put(heading, value);
    return this;
  }

  public void print(Iterator<T> items, Terminal terminal, ValueFormatter formatter) {
    if (!items.hasNext()) {
      terminal.printNote("No " + itemsName + ".");
    }
    int[] widths = new int[columns.size()];
    List<List<String>> rows = new ArrayList<>(List.of(List.copyOf(columns.keySet())));
    while (items.hasNext() && !terminal.hasOutputError()) {
      while (items.hasNext() && rows.size() < ROWS_PER_CHUNK) {
        T item = items.next();
        rows.add(
            columns.values().stream()
                .map(value -> formatter.formatValue(value.apply(item)))
                .toList());
      }
      for (List<String> row : rows) {
        Arrays.setAll(widths, i -> Math.max(widths[i], row.get(i).length()));
      }
      rows.forEach(row -> terminal.printLine(padRow(row, widths)));
      rows.clear();
    }
  }

  private static String padRow(List<String> row, int[] widths) {
    return IntStream.range(0, widths.length)
        .mapToObj(i -> row.get(i) + " ".repeat(widths[i] - row.get(i).length()))
        .collect(joining("  "))
        .stripTrailing();
  }
}
