package org.dbos4j.internal.codec.json;

import module java.base;

import javax.xml.namespace.QName;
import org.jspecify.annotations.Nullable;

/// The JDK's classes, other than containers, that can be stored, and how their values are compared.
final class JdkTypes {
  private JdkTypes() {}

  /// Returns the class or its nearest superclass that can be stored, or null if there is none.
  static @Nullable Class<?> findStorableType(Class<?> type) {
    if (Path.class.isAssignableFrom(type)) {
      return Path.class;
    }
    for (Class<?> c = type; c != null; c = c.getSuperclass()) {
      if (c.isPrimitive() || c.isEnum() || isWrittenByJackson(c) || JdkStringTypesModule.has(c)) {
        return c;
      }
    }
    return null;
  }

  /// By name, so that no class is loaded before it is used.
  private static boolean isWrittenByJackson(Class<?> type) {
    return switch (type.getName()) {
      case "java.lang.String",
          "java.lang.Boolean",
          "java.lang.Character",
          "java.lang.Byte",
          "java.lang.Short",
          "java.lang.Integer",
          "java.lang.Long",
          "java.lang.Float",
          "java.lang.Double",
          "java.lang.Void",
          "java.lang.StringBuilder",
          "java.lang.StringBuffer",
          "java.math.BigInteger",
          "java.math.BigDecimal",
          "java.net.URL",
          "java.net.InetSocketAddress",
          "java.nio.ByteBuffer",
          "java.nio.charset.Charset",
          "java.util.Currency",
          "java.util.Date",
          "java.util.Locale",
          "java.util.OptionalInt",
          "java.util.OptionalLong",
          "java.util.OptionalDouble",
          "java.util.TimeZone",
          "java.util.concurrent.atomic.AtomicBoolean",
          "java.util.concurrent.atomic.AtomicInteger",
          "java.util.concurrent.atomic.AtomicLong",
          "java.util.regex.Pattern",
          "javax.xml.datatype.Duration",
          "javax.xml.namespace.QName" ->
          true;
      default -> false;
    };
  }

  /// Whether `equals` compares the whole value. These classes are checked first, for speed.
  static boolean isCommonScalar(Object value) {
    return value instanceof String
        || value instanceof Integer
        || value instanceof Long
        || value instanceof Boolean
        || value instanceof Double
        || value instanceof BigDecimal
        || value instanceof UUID
        || value instanceof Instant;
  }

  /// Compares two values of one class. Some classes have no `equals`, or one that ignores a part of
  /// their state, and that of `URL` resolves host names.
  static boolean isSameValue(Object original, Object copy) {
    return switch (original) {
      case StringBuilder _, StringBuffer _, URL _, AtomicBoolean _, AtomicInteger _, AtomicLong _ ->
          original.toString().equals(copy.toString());
      case Pattern pattern when copy instanceof Pattern other ->
          pattern.pattern().equals(other.pattern()) && pattern.flags() == other.flags();
      case ByteBuffer buffer when copy instanceof ByteBuffer other ->
          buffer.equals(other)
              && buffer.position() == other.position()
              && buffer.order().equals(other.order());
      case InetSocketAddress _ -> original.equals(copy) && copy.toString().equals("" + original);
      case QName name when copy instanceof QName other ->
          name.equals(other) && name.getPrefix().equals(other.getPrefix());
      default -> original.equals(copy);
    };
  }

  /// Compares the state that a container has besides its elements.
  static boolean hasSameSettings(Object original, Object copy) {
    if (original instanceof BlockingQueue<?> queue && copy instanceof BlockingQueue<?> other) {
      return queue.remainingCapacity() == other.remainingCapacity();
    }
    // The names include those of the defaults, which are not entries.
    return !(original instanceof Properties properties)
        || properties.keySet().containsAll(properties.stringPropertyNames());
  }
}
