package org.dbos4j.console;

import module java.base;

import org.jspecify.annotations.Nullable;

/// A template name and its model.
record View(String template, Map<String, Object> model) {
  View(String template) {
    this(template, new HashMap<>());
  }

  View with(String name, @Nullable Object value) {
    if (value != null) {
      model.put(name, value);
    }
    return this;
  }

  /// Also sets `asOf` to the load time of the oldest cached value, unless all values are fresh.
  View withCached(String name, RefreshingCache.Result<?> result) {
    Instant asOf = result.asOf();
    boolean isOldest =
        asOf != null && !(model.get("asOf") instanceof Instant other && other.isBefore(asOf));
    return isOldest ? with(name, result.value()).with("asOf", asOf) : with(name, result.value());
  }
}
