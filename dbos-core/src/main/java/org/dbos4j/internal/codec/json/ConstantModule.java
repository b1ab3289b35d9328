package org.dbos4j.internal.codec.json;

import module java.base;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.DeserializationConfig;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.deser.BeanDeserializerModifier;
import com.fasterxml.jackson.databind.deser.std.DelegatingDeserializer;
import com.fasterxml.jackson.databind.module.SimpleModule;
import org.jspecify.annotations.Nullable;

/// Reads a singleton or a constant as the instance in its `static final` field, so that `==` holds.
/// The stored text is that of any other object.
@SuppressWarnings("serial")
final class ConstantModule extends SimpleModule {
  /// @param instances the constants, if the class has no state or is compared by identity
  /// @param isSingleton whether the one constant is the only instance
  /// @param isImmutable whether a constant can replace any instance that has the same fields
  private record Constants(
      List<Object> instances, List<Field> fields, boolean isSingleton, boolean isImmutable) {}

  private static final Constants NONE = new Constants(List.of(), List.of(), false, false);

  private static final ClassValue<Constants> CONSTANTS =
      new ClassValue<>() {
        @Override
        protected Constants computeValue(Class<?> type) {
          return findConstants(type);
        }
      };

  static boolean isSingleton(Class<?> type) {
    return CONSTANTS.get(type).isSingleton;
  }

  /// Whether the value is a constant that no copy could replace.
  @SuppressWarnings("ReferenceEquality")
  static boolean requiresIdentity(Object value) {
    Constants constants = CONSTANTS.get(value.getClass());
    for (Object instance : constants.instances) {
      if (instance == value) {
        return constants.isImmutable || hasOnlyPrivateConstructors(value.getClass());
      }
    }
    return false;
  }

  @Override
  public void setupModule(SetupContext context) {
    context.addBeanDeserializerModifier(
        new BeanDeserializerModifier() {
          @Override
          public JsonDeserializer<?> modifyDeserializer(
              DeserializationConfig config, BeanDescription bean, JsonDeserializer<?> reader) {
            Constants constants = CONSTANTS.get(bean.getBeanClass());
            return constants.isSingleton || constants.isImmutable
                ? new ConstantReader(reader, constants)
                : reader;
          }
        });
  }

  private static Constants findConstants(Class<?> type) {
    Class<?> base = Classes.getJdkBase(type);
    if (type == base
        || (base != Object.class && base != Record.class)
        || Modifier.isAbstract(type.getModifiers())) {
      return NONE;
    }
    List<Field> fields = Classes.getOwnFields(type);
    if (!fields.isEmpty() && overridesEquals(type)) {
      return NONE;
    }
    IdentityHashMap<Object, String> names = new IdentityHashMap<>();
    List<Object> instances = new ArrayList<>();
    for (Field holder : findHolders(type)) {
      Object value = Classes.readField(holder, null);
      if (value != null && value.getClass() == type && names.put(value, holder.getName()) == null) {
        instances.add(value);
      }
    }
    if (instances.isEmpty() || !fields.stream().allMatch(Field::trySetAccessible)) {
      return NONE;
    }
    boolean isSingleton =
        instances.size() == 1
            && names.values().stream().allMatch("INSTANCE"::equalsIgnoreCase)
            && hasOnlyPrivateConstructors(type)
            && Arrays.stream(type.getDeclaredMethods())
                .noneMatch(m -> m.getReturnType() == type && m.getParameterCount() > 0);
    boolean isImmutable =
        fields.stream().allMatch(field -> isImmutableField(field, type, instances));
    return new Constants(instances, fields, isSingleton, isImmutable);
  }

  /// A Kotlin companion is held by its enclosing class, and a lazy singleton by a nested class.
  private static List<Field> findHolders(Class<?> type) {
    List<Class<?>> owners = new ArrayList<>(List.of(type));
    if (type.getDeclaringClass() != null) {
      owners.add(type.getDeclaringClass());
    }
    if (hasOnlyPrivateConstructors(type)) {
      owners.addAll(List.of(type.getDeclaredClasses()));
    }
    List<Field> holders = new ArrayList<>();
    for (Class<?> owner : owners) {
      for (Field field : owner.getDeclaredFields()) {
        if (Modifier.isStatic(field.getModifiers())
            && Modifier.isFinal(field.getModifiers())
            && !Classes.isJdk(field.getType())
            && field.getType().isAssignableFrom(type)
            && field.trySetAccessible()) {
          holders.add(field);
        }
      }
    }
    return holders;
  }

  private static boolean overridesEquals(Class<?> type) {
    try {
      return type.getMethod("equals", Object.class).getDeclaringClass() != Object.class;
    } catch (NoSuchMethodException e) {
      throw new LinkageError("Every class has equals(Object)", e);
    }
  }

  private static boolean hasOnlyPrivateConstructors(Class<?> type) {
    for (Constructor<?> constructor : type.getDeclaredConstructors()) {
      if (!constructor.isSynthetic() && !Modifier.isPrivate(constructor.getModifiers())) {
        return false;
      }
    }
    return true;
  }

  /// If only the class can create instances, the values in its constants decide, and otherwise the
  /// declared type of `field`.
  private static boolean isImmutableField(Field field, Class<?> owner, List<Object> constants) {
    return Modifier.isFinal(field.getModifiers())
        && (isImmutableClass(Classes.box(field.getType()))
            || (hasOnlyPrivateConstructors(owner)
                && constants.stream()
                    .allMatch(constant -> isImmutableValue(Classes.readField(field, constant)))));
  }

  /// A set or a map must be empty, because its `equals` ignores the order.
  private static boolean isImmutableValue(@Nullable Object value) {
    return switch (value) {
      case null -> true;
      case Optional<?> optional -> isImmutableValue(optional.orElse(null));
      case List<?> list ->
          isUnmodifiable(list) && list.stream().allMatch(ConstantModule::isImmutableValue);
      case Set<?> set -> isUnmodifiable(set) && set.isEmpty();
      case Map<?, ?> map -> isUnmodifiable(map) && map.isEmpty();
      default -> isImmutableClass(Classes.of(value));
    };
  }

  /// The JDK has no public type for its unmodifiable collections.
  private static boolean isUnmodifiable(Object collection) {
    return Stream.of(
            "ImmutableCollections$",
            "Collections$Empty",
            "Collections$Singleton",
            "Collections$Unmodifiable")
        .anyMatch(prefix -> collection.getClass().getName().startsWith("java.util." + prefix));
  }

  private static boolean isImmutableClass(Class<?> type) {
    return type.isEnum()
        || type == BigDecimal.class
        || type == BigInteger.class
        || type == UUID.class
        || type.getPackageName().equals("java.time")
        || (Classes.isJdk(type) && Constable.class.isAssignableFrom(type));
  }

  private static final class ConstantReader extends DelegatingDeserializer {
    private final transient Constants constants;

    ConstantReader(JsonDeserializer<?> reader, Constants constants) {
      super(reader);
      this.constants = constants;
    }

    @Override
    protected JsonDeserializer<?> newDelegatingInstance(JsonDeserializer<?> reader) {
      return new ConstantReader(reader, constants);
    }

    @Override
    public @Nullable Object deserialize(JsonParser in, DeserializationContext context)
        throws IOException {
      Object copy = super.deserialize(in, context);
      List<Object> matches = new ArrayList<>(1);
      for (Object constant : constants.instances) {
        if (copy != null
            && copy.getClass() == constant.getClass()
            && (constants.isSingleton || hasSameFields(copy, constant))) {
          matches.add(constant);
        }
      }
      return matches.size() == 1 ? matches.getFirst() : copy;
    }

    private boolean hasSameFields(Object copy, Object constant) {
      return constants.fields.stream()
          .allMatch(field ->
              Objects.equals(Classes.readField(field, copy), Classes.readField(field, constant)));
    }
  }
}
