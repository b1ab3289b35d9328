package org.dbos4j.internal.codec.json;

import module java.base;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import com.fasterxml.jackson.databind.introspect.AnnotatedMember;
import com.fasterxml.jackson.databind.ser.PropertyWriter;
import org.dbos4j.SerializationException;
import org.jspecify.annotations.Nullable;

/// Rejects a value whose classes its declared type cannot restore. A validator is created for one
/// runtime class under one declared type, and visits only the parts whose class that type does not
/// fix.
interface RoundTripValidator {
  RoundTripValidator NONE = value -> {};

  /// The classes whose every value round-trips, even when it is declared as `Object`.
  Set<Class<?>> PLAIN =
      Set.of(
          String.class,
          Boolean.class,
          Byte.class,
          Short.class,
          Integer.class,
          Long.class,
          BigInteger.class);

  void verify(Object value) throws IOException;

  /// Whether the type is so general that Jackson reads it as maps, lists and scalars.
  static boolean isUntyped(JavaType type) {
    return type.isJavaLangObject()
        || type.hasRawClass(Serializable.class)
        || type.hasRawClass(Number.class);
  }

  /// For a value whose declared type is untyped.
  static RoundTripValidator ofPlain(Object sample, JavaType declared, DeclaredType object) {
    if (PLAIN.contains(sample.getClass())) {
      return NONE;
    }
    if (sample instanceof Double) {
      return value -> {
        if (!Double.isFinite(((Number) value).doubleValue())) {
          throw createNotPlainError(value + " as a " + value.getClass().getTypeName(), declared);
        }
      };
    }
    if (!(sample instanceof List || sample instanceof Map)
        && TypeTagModule.canTag(sample.getClass())) {
      return NONE;
    }
    requireNoAddedState(sample.getClass());
    if (sample instanceof List) {
      return forElements(value -> (List<?>) value, object::check);
    }
    if (sample instanceof Map) {
      return forEntries(RoundTripValidator::requireStringKey, object::check);
    }
    throw createNotPlainError(sample.getClass().getTypeName(), declared);
  }

  /// For a collection, map, array or Optional. Null for anything else.
  static @Nullable RoundTripValidator ofContainer(
      Object sample, JavaType type, boolean undeclared, DeclaredTypes types) {
    if (undeclared && sample instanceof Map.Entry && Classes.isJdk(sample.getClass())) {
      return forElements(
          value ->
              Arrays.asList(
                  ((Map.Entry<?, ?>) value).getKey(), ((Map.Entry<?, ?>) value).getValue()),
          types.of(RuntimeType.class)::check);
    }
    if (!type.isContainerType() && !type.isReferenceType()) {
      return null;
    }
    requireNoAddedState(sample.getClass());
    RoundTripValidator content =
        undeclared ? types.of(RuntimeType.class)::check : of(type.getContentType(), types);
    if (sample instanceof Object[]) {
      return forElements(value -> Arrays.asList((Object[]) value), content);
    }
    if (sample instanceof Collection) {
      return requireOrderRoundTrips(
          type, undeclared, forElements(value -> (Collection<?>) value, content));
    }
    if (sample instanceof Map) {
      RoundTripValidator key =
          undeclared
              ? content
              : isUntyped(type.getKeyType())
                  ? RoundTripValidator::requireStringKey
                  : of(type.getKeyType(), types);
      return requireOrderRoundTrips(type, undeclared, forEntries(key, content));
    }
    if (sample instanceof Optional) {
      return value -> verifyReferent(((Optional<?>) value).orElse(null), content);
    }
    if (sample instanceof AtomicReference) {
      return value -> verifyReferent(((AtomicReference<?>) value).get(), content);
    }
    return NONE;
  }

  /// For the fields that a serializer writes. One that is not a bean's has none, and is trusted.
  static RoundTripValidator ofFields(JsonSerializer<?> serializer, DeclaredTypes types) {
    List<RoundTripValidator> fields = new ArrayList<>();
    for (Iterator<PropertyWriter> all = serializer.properties(); all.hasNext(); ) {
      PropertyWriter property = all.next();
      AnnotatedMember member = property.getMember();
      RoundTripValidator check = of(property.getType(), types);
      boolean customized =
          member.hasAnnotation(JsonTypeInfo.class) || member.hasAnnotation(JsonDeserialize.class);
      if (!check.equals(NONE) && !customized) {
        fields.add(bean -> verifyUnlessNull(member.getValue(bean), check));
      }
    }
    return bean -> {
      for (RoundTripValidator field : fields) {
        field.verify(bean);
      }
    };
  }

  private static RoundTripValidator of(JavaType type, DeclaredTypes types) {
    Class<?> raw = type.getRawClass();
    boolean closed =
        Modifier.isFinal(raw.getModifiers())
            && Classes.isJdk(raw)
            && !raw.isArray()
            && !type.hasGenericTypes()
            && !type.isReferenceType();
    return closed || type.isEnumType() ? NONE : types.of(type)::check;
  }

  private static RoundTripValidator forElements(
      Function<Object, Collection<?>> elements, RoundTripValidator check) {
    if (check.equals(NONE)) {
      return NONE;
    }
    return value -> {
      for (Object element : elements.apply(value)) {
        verifyUnlessNull(element, check);
      }
    };
  }

  private static RoundTripValidator forEntries(RoundTripValidator key, RoundTripValidator content) {
    RoundTripValidator keys = forElements(value -> ((Map<?, ?>) value).keySet(), key);
    RoundTripValidator values = forElements(value -> ((Map<?, ?>) value).values(), content);
    return value -> {
      keys.verify(value);
      values.verify(value);
    };
  }

  /// A sorted type is read back in natural order, and any other in the order written.
  private static RoundTripValidator requireOrderRoundTrips(
      JavaType type, boolean undeclared, RoundTripValidator check) {
    boolean sorts =
        type.isTypeOrSubTypeOf(SortedSet.class)
            || type.isTypeOrSubTypeOf(SortedMap.class)
            || type.isTypeOrSubTypeOf(PriorityQueue.class);
    if (undeclared || !sorts) {
      return check;
    }
    return value -> {
      if ((value instanceof SortedSet<?> set && set.comparator() != null)
          || (value instanceof SortedMap<?, ?> map && map.comparator() != null)
          || (value instanceof PriorityQueue<?> queue && queue.comparator() != null)) {
        throw new SerializationException(
            type.toCanonical() + " would lose its comparator. Declare a List, Set or Map.");
      }
      check.verify(value);
    };
  }

  private static void verifyReferent(@Nullable Object referent, RoundTripValidator check)
      throws IOException {
    if (referent instanceof Optional<?> inner && inner.isEmpty()) {
      throw new SerializationException("an Optional that holds an empty one would come back empty");
    }
    verifyUnlessNull(referent, check);
  }

  private static void verifyUnlessNull(@Nullable Object value, RoundTripValidator check)
      throws IOException {
    if (value != null) {
      check.verify(value);
    }
  }

  /// Only elements are written, so fields added to a complete JDK collection would be lost.
  private static void requireNoAddedState(Class<?> container) {
    if (!Modifier.isAbstract(Classes.getJdkBase(container).getModifiers())
        && Classes.getJdkBase(container) != Object.class
        && Classes.getOwnFields(container).stream().anyMatch(field -> !field.isSynthetic())) {
      throw new SerializationException(
          container.getTypeName()
              + " adds fields to a collection, and they would be lost. Use a record that holds both.");
    }
  }

  private static void requireStringKey(Object key) {
    if (!(key instanceof String)) {
      throw new SerializationException(
          "a map key of %s would come back as a String. Declare the key's type."
              .formatted(key.getClass().getTypeName()));
    }
  }

  private static SerializationException createNotPlainError(String what, JavaType declared) {
    return new SerializationException(
        "%s would not come back as itself when declared as %s. Declare its own type, or a sealed type that permits it."
            .formatted(what, declared.toCanonical()));
  }
}
