package org.dbos4j.internal.codec.json;

import module java.base;

import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.SerializationConfig;
import com.fasterxml.jackson.databind.introspect.AnnotatedField;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.util.RawValue;
import com.fasterxml.jackson.databind.util.TokenBuffer;
import org.dbos4j.SerializationException;
import org.jspecify.annotations.Nullable;

/// Compares a value with the copy that was read from its JSON, field by field. Whatever an
/// annotation, a constructor or Jackson does to a value, a change is therefore never silent.
final class ValueComparator {
  /// It names classes and fields but no values, which may be secret.
  private record Difference(String path, String description) {
    static Difference ofClass(@Nullable Object original, @Nullable Object copy) {
      return new Difference(
          "", "%s would come back as %s".formatted(describe(original), describe(copy)));
    }

    static Difference ofContent(Object original) {
      return new Difference("", describe(original) + " would come back changed");
    }

    Difference under(String segment) {
      return new Difference(segment + path, description);
    }

    private static String describe(@Nullable Object value) {
      return value == null ? "null" : "a " + value.getClass().getTypeName();
    }
  }

  private enum Kind {
    TRUSTED,
    LEAF,
    TREE,
    CONTAINER,
    RECORD,
    OBJECT
  }

  private record Layout(Kind kind, List<Field> fields) {}

  private final JsonMapper mapper;
  private final @Nullable JsonMapper defaultMapper;
  private final Map<Class<?>, Layout> layouts = new ConcurrentHashMap<>();

  /// @param defaultMapper the mapper without the user's modules, or null if that is `mapper`
  ValueComparator(JsonMapper mapper, @Nullable JsonMapper defaultMapper) {
    this.mapper = mapper;
    this.defaultMapper = defaultMapper;
  }

  void requireEqual(@Nullable Object original, @Nullable Object copy) {
    Difference difference = new Traversal().compare(original, copy);
    if (difference != null) {
      throw new SerializationException(
          "%s at $%s. Use a type that holds it exactly, remove the annotation or constructor code that changes it, or mark the field transient."
              .formatted(difference.description, SerializationErrors.abbreviate(difference.path)));
    }
  }

  /// Whether the class is JSON text already, or is written by a user's module, which answers for
  /// it.
  boolean isTrusted(Class<?> type) {
    return getLayout(type).kind == Kind.TRUSTED;
  }

  private Layout getLayout(Class<?> type) {
    Layout layout = layouts.get(type);
    if (layout == null) {
      layout = createLayout(type);
      layouts.put(type, layout);
    }
    return layout;
  }

  private Layout createLayout(Class<?> type) {
    if (type == RawValue.class || type == TokenBuffer.class) {
      return new Layout(Kind.TRUSTED, List.of());
    }
    if (defaultMapper != null
        && findSerializerClass(mapper, type) != findSerializerClass(defaultMapper, type)) {
      return new Layout(Kind.TRUSTED, List.of());
    }
    if (TreeModule.isTree(type)) {
      return new Layout(Kind.TREE, List.of());
    }
    boolean isContainer =
        type.isArray()
            || Collection.class.isAssignableFrom(type)
            || Map.class.isAssignableFrom(type)
            || Map.Entry.class.isAssignableFrom(type)
            || type == Optional.class
            || type == AtomicReference.class;
    Class<?> base = Classes.getJdkBase(type);
    boolean hasOnlyFields =
        (base == Object.class || base == Record.class) && !ProtobufModule.isProtobuf(type);
    List<Field> fields = isContainer || hasOnlyFields ? findStoredFields(type) : null;
    if (isContainer) {
      return new Layout(Kind.CONTAINER, fields == null ? List.of() : fields);
    }
    return fields == null
        ? new Layout(Kind.LEAF, List.of())
        : new Layout(type.isRecord() ? Kind.RECORD : Kind.OBJECT, fields);
  }

  private static @Nullable Class<?> findSerializerClass(JsonMapper mapper, Class<?> type) {
    try {
      return mapper.getSerializerProviderInstance().findValueSerializer(type).getClass();
    } catch (JsonMappingException | SerializationException _) {
      return null;
    }
  }

  /// Returns null if the fields are inaccessible.
  private @Nullable List<Field> findStoredFields(Class<?> type) {
    if (type.isArray() || Classes.isJdk(type)) {
      return List.of();
    }
    SerializationConfig config = mapper.getSerializationConfig();
    List<Field> fields = new ArrayList<>();
    for (AnnotatedField field : config.introspectClassAnnotations(type).getClassInfo().fields()) {
      if (!field.isTransient()
          && !Classes.isJdk(field.getDeclaringClass())
          && !config.getAnnotationIntrospector().hasIgnoreMarker(field)) {
        if (!field.getAnnotated().trySetAccessible()) {
          return null;
        }
        fields.add(field.getAnnotated());
      }
    }
    return List.copyOf(fields);
  }

  /// One comparison. Each method returns the first difference, or null if there is none.
  private final class Traversal {
    /// The objects being compared, to which `@JsonBackReference` and `@JsonIdentityInfo` may refer.
    private @Nullable Set<Object> ancestors;

    @Nullable Difference compare(@Nullable Object original, @Nullable Object copy) {
      if (original == copy) {
        return null;
      }
      if (original == null) {
        return representsNull(copy) ? null : Difference.ofClass(null, copy);
      }
      if (JdkTypes.isCommonScalar(original) && original.equals(copy)) {
        return null;
      }
      Layout layout = getLayout(original.getClass());
      if (layout.kind == Kind.TRUSTED || copy instanceof RuntimeTypeModule.Placeholder) {
        return null;
      }
      if (copy == null) {
        return Difference.ofClass(original, null);
      }
      boolean isSameClass = original.getClass() == copy.getClass();
      return switch (layout.kind) {
        case TREE -> requireTrue(TreeModule.isSameJson(original, copy), original);
        case CONTAINER -> {
          Difference difference = compareContents(original, copy);
          yield difference == null && isSameClass
              ? compareFields(layout, original, copy)
              : difference;
        }
        case LEAF ->
            isSameClass || ProtobufModule.isProtobuf(original.getClass())
                ? requireTrue(JdkTypes.isSameValue(original, copy), original)
                : Difference.ofClass(original, copy);
        case RECORD ->
            isSameClass
                ? compareFields(layout, original, copy)
                : Difference.ofClass(original, copy);
        default ->
            isSameClass
                ? compareObjects(layout, original, copy)
                : Difference.ofClass(original, copy);
      };
    }

    private @Nullable Difference compareObjects(Layout layout, Object original, Object copy) {
      if (ConstantModule.requiresIdentity(original)) {
        return new Difference(
            "", "a constant of " + original.getClass().getTypeName() + " would lose its identity");
      }
      if (ancestors == null) {
        ancestors = Collections.newSetFromMap(new IdentityHashMap<>(4));
      }
      if (!ancestors.add(original)) {
        return null;
      }
      Difference difference = compareFields(layout, original, copy);
      ancestors.remove(original);
      return difference;
    }

    private @Nullable Difference compareFields(Layout layout, Object original, Object copy) {
      for (Field field : layout.fields) {
        Object value = Classes.readField(field, original);
        Object valueCopy = Classes.readField(field, copy);
        // Unlike an element, a field that is null can be told from a NullNode, by its absence.
        Difference difference =
            value == null && valueCopy != null && TreeModule.isTree(field.getType())
                ? Difference.ofClass(null, valueCopy)
                : compare(value, valueCopy);
        if (difference != null) {
          return difference.under("." + field.getName());
        }
      }
      return null;
    }

    private @Nullable Difference compareContents(Object original, Object copy) {
      if (original instanceof List<?> list && copy instanceof List<?> other) {
        return compareElements(list, other);
      }
      if (!JdkTypes.hasSameSettings(original, copy)) {
        return Difference.ofContent(original);
      }
      return switch (original) {
        case Set<?> set when copy instanceof Set<?> other ->
            compareElements(set, other) == null
                ? null
                : compareMaps(toMap(set), toMap(other), original);
        case Collection<?> elements when copy instanceof Collection<?> other ->
            compareElements(elements, other);
        case Map<?, ?> map when copy instanceof Map<?, ?> other -> compareMaps(map, other, map);
        case Object[] array when copy instanceof Object[] other ->
            compareElements(Arrays.asList(array), Arrays.asList(other));
        case Optional<?> optional when copy instanceof Optional<?> other ->
            optional.isPresent() == other.isPresent()
                ? compare(optional.orElse(null), other.orElse(null))
                : Difference.ofContent(original);
        case AtomicReference<?> reference when copy instanceof AtomicReference<?> other ->
            compare(reference.get(), other.get());
        case Map.Entry<?, ?> entry when copy instanceof Map.Entry<?, ?> other ->
            compareElements(
                Arrays.asList(entry.getKey(), entry.getValue()),
                Arrays.asList(other.getKey(), other.getValue()));
        default ->
            original.getClass() == copy.getClass()
                ? requireTrue(Objects.deepEquals(original, copy), original)
                : Difference.ofClass(original, copy);
      };
    }

    private @Nullable Difference compareElements(Collection<?> original, Collection<?> copy) {
      if (original.size() != copy.size()) {
        return Difference.ofContent(original);
      }
      Iterator<?> copies = copy.iterator();
      int index = 0;
      for (Object element : original) {
        Difference difference = compare(element, copies.next());
        if (difference != null) {
          return difference.under("[" + index + "]");
        }
        index++;
      }
      return null;
    }

    /// The order may differ, because a constructor may call `Map.copyOf`.
    private @Nullable Difference compareMaps(Map<?, ?> original, Map<?, ?> copy, Object owner) {
      if (original.size() != copy.size()) {
        return Difference.ofContent(owner);
      }
      if (compareElements(original.keySet(), copy.keySet()) == null) {
        return compareElements(original.values(), copy.values());
      }
      Map<@Nullable Object, @Nullable Object> unmatchedKeys = new HashMap<>(toMap(copy.keySet()));
      for (Map.Entry<?, ?> entry : original.entrySet()) {
        Object key = findKey(entry.getKey(), unmatchedKeys);
        if (!unmatchedKeys.containsKey(key)) {
          return Difference.ofContent(entry.getKey() == null ? owner : entry.getKey()).under("[*]");
        }
        unmatchedKeys.remove(key);
        Difference difference = compare(entry.getValue(), copy.get(key));
        if (difference != null) {
          return difference.under("[*]");
        }
      }
      return null;
    }

    /// Returns the copy of `key`, or an object that is not among `copies`.
    private @Nullable Object findKey(
        @Nullable Object key, Map<@Nullable Object, @Nullable Object> copies) {
      if (copies.containsKey(key) && compare(key, copies.get(key)) == null) {
        return copies.get(key);
      }
      // The class of the key may not override equals.
      for (Object candidate : copies.keySet()) {
        if (compare(key, candidate) == null) {
          return candidate;
        }
      }
      return new Object();
    }
  }

  private static Map<@Nullable Object, @Nullable Object> toMap(Set<?> elements) {
    Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
    elements.forEach(element -> map.put(element, element));
    return map;
  }

  private static @Nullable Difference requireTrue(boolean isEqual, Object original) {
    return isEqual ? null : Difference.ofContent(original);
  }

  /// Whether this is what a stored null reads as: an empty `Optional` or a `NullNode`.
  private static boolean representsNull(@Nullable Object copy) {
    return copy == null
        || copy.equals(Classes.getNullValue(copy.getClass()))
        || (TreeModule.isTree(copy.getClass()) && copy.toString().equals("null"));
  }
}
