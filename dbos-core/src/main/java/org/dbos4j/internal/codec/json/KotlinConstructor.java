package org.dbos4j.internal.codec.json;

import module java.base;

import org.dbos4j.SerializationException;
import org.jspecify.annotations.Nullable;

/// The primary constructor of a Kotlin class, which is the only code that knows its default values.
///
/// @param parameterFields the field that each parameter initializes
/// @param constructor the synthetic overload that evaluates defaults, if there is one. After the
///   parameters it takes bit masks of the omitted ones, and a marker.
record KotlinConstructor(List<Field> parameterFields, Constructor<?> constructor) {
  private static final String MARKER_CLASS = "kotlin.jvm.internal.DefaultConstructorMarker";

  private static final ClassValue<Optional<KotlinConstructor>> CONSTRUCTORS =
      new ClassValue<>() {
        @Override
        protected Optional<KotlinConstructor> computeValue(Class<?> type) {
          return findPrimaryConstructor(type);
        }
      };

  /// Constructs a second object from the other fields of `bean`, and copies `missingFields` from
  /// it.
  static void assignDefaults(Object bean, Set<Field> missingFields) {
    KotlinConstructor primary = CONSTRUCTORS.get(bean.getClass()).orElse(null);
    if (primary == null) {
      throw createError(bean, missingFields, "a constructor parameter is not a property", null);
    }
    try {
      Object template = primary.createInstance(bean, missingFields);
      for (Field field : missingFields) {
        field.set(bean, field.get(template));
      }
    } catch (ReflectiveOperationException e) {
      // Kotlin's null check names the parameter. Another message could quote a value.
      String detail =
          e.getCause() instanceof NullPointerException check ? " (" + check.getMessage() + ")" : "";
      throw createError(bean, missingFields, "the constructor failed" + detail, e.getCause());
    }
  }

  private static SerializationException createError(
      Object bean, Set<Field> missingFields, String reason, @Nullable Throwable cause) {
    return new SerializationException(
        "it lacks the properties %s of %s, whose defaults are unknown because %s. Give each a default value, in a constructor that has only properties or in a @JsonCreator."
            .formatted(
                missingFields.stream().map(Field::getName).toList(),
                bean.getClass().getTypeName(),
                reason),
        cause);
  }

  private Object createInstance(Object bean, Set<Field> missingFields)
      throws ReflectiveOperationException {
    int count = parameterFields.size();
    @Nullable Object[] arguments = new Object[constructor.getParameterCount()];
    int[] masks = new int[Math.ceilDiv(count, Integer.SIZE)];
    for (int i = 0; i < count; i++) {
      Field field = parameterFields.get(i);
      arguments[i] = field.get(bean);
      if (missingFields.contains(field)) {
        masks[i / Integer.SIZE] |= 1 << (i % Integer.SIZE);
      }
    }
    for (int i = count; i < arguments.length - 1; i++) {
      arguments[i] = masks[i - count];
    }
    return constructor.newInstance(arguments);
  }

  /// Parameter names are usually not compiled in, so the bytecode shows which field each one sets.
  private static Optional<KotlinConstructor> findPrimaryConstructor(Class<?> type) {
    try (InputStream in =
        type.getResourceAsStream("/" + type.getName().replace('.', '/') + ".class")) {
      if (in == null) {
        return Optional.empty();
      }
      for (MethodModel method : ClassFile.of().parse(in.readAllBytes()).methods()) {
        List<Field> fields =
            method.methodName().equalsString("<init>") ? findParameterFields(type, method) : null;
        if (fields != null && !fields.isEmpty()) {
          Constructor<?> constructor = selectOverload(type, fields);
          constructor.setAccessible(true);
          return Optional.of(new KotlinConstructor(fields, constructor));
        }
      }
      return Optional.empty();
    } catch (IOException | ReflectiveOperationException e) {
      throw new SerializationException("Cannot read the class file of " + type.getTypeName(), e);
    }
  }

  /// Returns null unless every parameter is assigned to a field.
  private static @Nullable List<Field> findParameterFields(Class<?> type, MethodModel constructor)
      throws NoSuchFieldException {
    SortedMap<Integer, Field> fieldsBySlot = new TreeMap<>();
    int parameterSlots = 0;
    for (ClassDesc parameter : constructor.methodTypeSymbol().parameterList()) {
      parameterSlots += TypeKind.from(parameter).slotSize();
    }
    Instruction previous = null;
    for (CodeElement element : constructor.code().orElseThrow()) {
      if (element instanceof FieldInstruction store
          && store.opcode() == Opcode.PUTFIELD
          && previous instanceof LoadInstruction load
          && load.slot() > 0
          && load.slot() <= parameterSlots) {
        Field field = type.getDeclaredField(store.name().stringValue());
        field.setAccessible(true);
        fieldsBySlot.putIfAbsent(load.slot(), field);
      }
      if (element instanceof Instruction instruction) {
        previous = instruction;
      }
    }
    return fieldsBySlot.size() == constructor.methodTypeSymbol().parameterCount()
        ? List.copyOf(fieldsBySlot.values())
        : null;
  }

  private static Constructor<?> selectOverload(Class<?> type, List<Field> fields)
      throws NoSuchMethodException {
    Class<?>[] plain = fields.stream().map(Field::getType).toArray(Class<?>[]::new);
    int count = plain.length + Math.ceilDiv(plain.length, Integer.SIZE) + 1;
    for (Constructor<?> constructor : type.getDeclaredConstructors()) {
      Class<?>[] types = constructor.getParameterTypes();
      if (types.length == count
          && Arrays.equals(plain, Arrays.copyOf(types, plain.length))
          && types[count - 2] == int.class
          && types[count - 1].getName().equals(MARKER_CLASS)) {
        return constructor;
      }
    }
    return type.getDeclaredConstructor(plain);
  }
}
