package org.dbos4j.internal.codec.exception;

import static java.util.Objects.requireNonNull;

import module java.base;

import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.util.ClassUtil;
import org.dbos4j.SerializationException;
import org.dbos4j.internal.codec.exception.Snapshot.Kind;
import org.dbos4j.internal.codec.json.Classes;
import org.dbos4j.internal.codec.json.Json;
import org.jspecify.annotations.Nullable;

/// Rebuilds the objects that one exception references, by the declared types of their fields.
///
/// @param cause the rebuilt cause of that exception
record SnapshotReader(
    Json json,
    ExceptionReader.ClassFinder classes,
    Function<StoredException, Throwable> exceptions,
    @Nullable Throwable cause) {

  /// Whether `type` can be stored as a [Kind#OBJECT]: all of its state is in accessible fields.
  static boolean isDecomposable(Class<?> type) {
    List<Class<?>> own = Classes.getOwnClasses(type);
    if (own.isEmpty() || Modifier.isAbstract(type.getModifiers())) {
      return false;
    }
    Class<?> base = own.getLast().getSuperclass();
    List<Field> fields = Classes.getOwnFields(type);
    return (base == Object.class || base == Record.class)
        && fields.stream().allMatch(field -> !field.isSynthetic() && field.trySetAccessible())
        && fields.stream().map(Field::getName).distinct().count() == fields.size();
  }

  @Nullable Object read(Snapshot snapshot, Type declaredType) throws ReflectiveOperationException {
    JavaType type = Snapshot.TYPES.constructType(declaredType);
    return switch (snapshot.kind()) {
      case NULL -> null;
      case VALUE -> readValue(snapshot, declaredType);
      case ENTRIES -> readValue(snapshot, Snapshot.getEntriesType(type));
      case CONSTANT -> readConstant(requireNonNull(snapshot.name()), type.getRawClass());
      case CLASS -> findClass(requireNonNull(snapshot.name()));
      case CAUSE -> cause;
      case EXCEPTION -> exceptions.apply(requireNonNull(snapshot.exception()));
      case ELEMENTS -> readElements(requireNonNull(snapshot.members()).values(), type);
      case OBJECT -> readObject(requireNonNull(snapshot.members()), type);
    };
  }

  private @Nullable Object readValue(Snapshot snapshot, Type type) {
    return snapshot.value() == null
        ? null
        : json.read(Json.DEFAULT.writeAfter("", snapshot.value(), Integer.MAX_VALUE), type);
  }

  private static @Nullable Object readConstant(String name, Class<?> type)
      throws ReflectiveOperationException {
    return Snapshot.findConstants(type)
        .filter(field -> field.getName().equals(name))
        .findAny()
        .orElseThrow(() -> new NoSuchFieldException(type.getName() + "." + name))
        .get(null);
  }

  private @Nullable Class<?> findClass(String name) {
    Class<?> primitive = Class.forPrimitiveName(name);
    try {
      return primitive != null ? primitive : classes.find(name);
    } catch (ClassNotFoundException _) {
      return null;
    }
  }

  @SuppressWarnings("JdkObsolete") // A field may be declared as a LinkedList.
  private Object readElements(Collection<Snapshot> snapshots, JavaType type)
      throws ReflectiveOperationException {
    List<@Nullable Object> elements = new ArrayList<>();
    for (Snapshot element : snapshots) {
      elements.add(read(element, type.getContentType()));
    }
    if (type.isArrayType()) {
      Class<?> elementClass = type.getContentType().getRawClass();
      return elements.toArray((Object[]) Array.newInstance(elementClass, 0));
    }
    return Stream.<Supplier<Object>>of(
            () -> elements, () -> new LinkedList<>(elements), () -> new LinkedHashSet<>(elements))
        .map(Supplier::get)
        .filter(type.getRawClass()::isInstance)
        .findFirst()
        .orElseThrow(() -> new SerializationException(type + " is not a standard collection"));
  }

  private Object readObject(Map<String, Snapshot> members, JavaType type)
      throws ReflectiveOperationException {
    Class<?> raw = type.getRawClass();
    if (!isDecomposable(raw)) {
      throw new SerializationException(raw.getTypeName() + " cannot be created from fields");
    }
    if (raw.isRecord()) {
      return readRecord(members, type);
    }
    Object instance = createInstance(raw);
    for (Field field : Classes.getOwnFields(raw)) {
      Snapshot member = members.get(field.getName());
      if (member != null) {
        field.setAccessible(true);
        Object value = read(member, Snapshot.resolveFieldType(type, field));
        if (member.kind() == Kind.ENTRIES) {
          addEntries(instance, field, (Map<?, ?>) requireNonNull(value));
        } else {
          field.set(instance, value);
        }
      }
    }
    return instance;
  }

  private Object readRecord(Map<String, Snapshot> members, JavaType type)
      throws ReflectiveOperationException {
    Class<?> raw = type.getRawClass();
    RecordComponent[] components = raw.getRecordComponents();
    Class<?>[] parameterTypes = new Class<?>[components.length];
    @Nullable Object[] arguments = new Object[components.length];
    for (int i = 0; i < components.length; i++) {
      Field field = raw.getDeclaredField(components[i].getName());
      Snapshot member = members.get(field.getName());
      parameterTypes[i] = field.getType();
      if (member != null) {
        arguments[i] = read(member, Snapshot.resolveFieldType(type, field));
      } else if (field.getType().isPrimitive()) {
        arguments[i] = ClassUtil.defaultValue(field.getType());
      }
    }
    Constructor<?> constructor = raw.getDeclaredConstructor(parameterTypes);
    constructor.setAccessible(true);
    return constructor.newInstance(arguments);
  }

  private static Object createInstance(Class<?> type) throws ReflectiveOperationException {
    Constructor<?> constructor;
    try {
      constructor = type.getDeclaredConstructor();
    } catch (NoSuchMethodException _) {
      constructor = Classes.createBypassingConstructor(type, Object.class.getConstructor());
    }
    constructor.setAccessible(true);
    return constructor.newInstance();
  }

  /// The map must be new. A second instance reveals one that the constructor takes from elsewhere.
  @SuppressWarnings({"unchecked", "ReferenceEquality"})
  private static void addEntries(Object instance, Field field, Map<?, ?> entries)
      throws ReflectiveOperationException {
    if (!(field.get(instance) instanceof Map<?, ?> map)
        || !map.isEmpty()
        || map == field.get(createInstance(instance.getClass()))) {
      throw new SerializationException(field + " is not initialized with a new, empty map");
    }
    ((Map<Object, Object>) map).putAll(entries);
  }
}
