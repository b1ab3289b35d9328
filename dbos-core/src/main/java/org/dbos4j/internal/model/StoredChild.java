package org.dbos4j.internal.model;

import org.dbos4j.Serializer;
import org.jspecify.annotations.Nullable;

/// One element of the JSON array that a `start` entry stores. The component names are stored and
/// must never change.
///
/// @param number the child's row ID, or 0 if it has to be looked up by `id`

public record StoredChild(long number, String id) {
  public static String encode(StoredChild... children) {
    return Serializer.json().serialize(children, StoredChild[].class);
  }

  /// Removes the row IDs, which have no meaning in another database.
  public static String removeRowIds(String json) {
    return json.replaceAll("\"number\":\\d+", "\"number\":0");
  }

  public @Nullable Long getRowId() {
    return number == 0 ? null : number;
  }
}
