package org.dbos4j.internal.codec.json;

import java.lang.reflect.Type;
import org.jspecify.annotations.Nullable;

/// A fast path that writes and reads ints, longs, booleans and short ASCII strings without Jackson.
/// Each method returns null for anything else, which leaves that value and every error to Jackson.
public final class Scalars {
  private static final int MAX_STRING = 256;
  private static final int MAX_ARGUMENTS = 8;
  private static final int MAX_DIGITS = 18;

  /// Nothing written here is longer.
  public static final int MAX_BYTES = MAX_ARGUMENTS * (MAX_STRING + 3) + 1;

  private Scalars() {}

  public static @Nullable String write(@Nullable Object value, Type type) {
    if (value == null || !isScalar(value, type)) {
      return null;
    }
    return value instanceof String text ? '"' + text + '"' : value.toString();
  }

  public static @Nullable String writeAll(@Nullable Object[] values, Type[] types) {
    if (values.length > MAX_ARGUMENTS) {
      return null;
    }
    String json = null;
    for (int i = 0; i < values.length; i++) {
      String item = write(values[i], types[i]);
      if (item == null) {
        return null;
      }
      json = json == null ? item : json + ',' + item;
    }
    return json == null ? null : '[' + json + ']';
  }

  public static @Nullable Object read(String json, Type type) {
    return read(json, 0, json.length(), type);
  }

  public static Object @Nullable [] readAll(String json, Type[] types) {
    if (types.length == 0 || !json.startsWith("[") || !json.endsWith("]")) {
      return null;
    }
    Object[] values = new Object[types.length];
    int from = 1;
    for (int i = 0; i < types.length; i++) {
      // A comma inside a string separates it from its closing quote, so the fast path declines it.
      int to = i == types.length - 1 ? json.length() - 1 : json.indexOf(',', from);
      Object value = read(json, from, to, types[i]);
      if (value == null) {
        return null;
      }
      values[i] = value;
      from = to + 1;
    }
    return values;
  }

  private static boolean isScalar(Object value, Type type) {
    boolean any = type == RuntimeType.class;
    if (value instanceof String text) {
      return (any || type == String.class) && isPlain(text, 0, text.length());
    }
    return (value instanceof Integer && (any || isInt(type)))
        || (value instanceof Long && (any || isLong(type)))
        || (value instanceof Boolean && (any || isBoolean(type)));
  }

  private static @Nullable Object read(String json, int from, int to, Type type) {
    if (to <= from) {
      return null;
    }
    if (type == String.class) {
      boolean quoted = to - from >= 2 && json.charAt(from) == '"' && json.charAt(to - 1) == '"';
      return quoted && isPlain(json, from + 1, to - 1) ? json.substring(from + 1, to - 1) : null;
    }
    if (isBoolean(type)) {
      boolean value = json.charAt(from) == 't';
      String word = Boolean.toString(value);
      return (to - from == word.length() && json.startsWith(word, from)) ? value : null;
    }
    if ((isInt(type) || isLong(type)) && isWholeNumber(json, from, to)) {
      long value = Long.parseLong(json, from, to, 10);
      if (isLong(type)) {
        return value;
      }
      return value == (int) value ? (int) value : null;
    }
    return null;
  }

  private static boolean isPlain(String text, int from, int to) {
    if (to - from > MAX_STRING) {
      return false;
    }
    for (int i = from; i < to; i++) {
      char c = text.charAt(i);
      if (c < ' ' || c > '~' || c == '"' || c == '\\') {
        return false;
      }
    }
    return true;
  }

  private static boolean isWholeNumber(String json, int from, int to) {
    int first = json.charAt(from) == '-' ? from + 1 : from;
    int digits = to - first;
    if (digits == 0 || digits > MAX_DIGITS || (digits > 1 && json.charAt(first) == '0')) {
      return false;
    }
    for (int i = first; i < to; i++) {
      if (json.charAt(i) < '0' || json.charAt(i) > '9') {
        return false;
      }
    }
    return true;
  }

  private static boolean isInt(Type type) {
    return type == int.class || type == Integer.class;
  }

  private static boolean isLong(Type type) {
    return type == long.class || type == Long.class;
  }

  private static boolean isBoolean(Type type) {
    return type == boolean.class || type == Boolean.class;
  }
}
