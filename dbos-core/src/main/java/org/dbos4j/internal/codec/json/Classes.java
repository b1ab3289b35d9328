package org.dbos4j.internal.codec.json;

import module java.base;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.type.TypeFactory;
import java.lang.annotation.Annotation;
import org.dbos4j.SerializationException;
import org.jspecify.annotations.Nullable;

/// Reflection that values and exceptions share.
public final class Classes {
  private static final Module LIBRARY = Classes.class.getModule();
  private static final Module JACKSON = ObjectMapper.class.getModule();

  private Classes() {}

  /// A value's class, which for an enum constant with a body is the enum.
  public static Class<?> of(Object value) {
    return value instanceof Enum<?> constant ? constant.getDeclaringClass() : value.getClass();
  }

  public static Class<?> box(Type type) {
    Class<?> raw = toRawClass(type);
    return raw.isPrimitive() ? MethodType.methodType(raw).wrap().returnType() : raw;
  }

  /// The value of a stored null for `type`.
  public static @Nullable Object getNullValue(Type type) {
    Class<?> raw = toRawClass(type);
    if (raw.isPrimitive()) {
      throw new SerializationException("Cannot read the stored value as " + raw + ": it is null");
    }
    if (raw == Optional.class) {
      return Optional.empty();
    }
    if (raw == OptionalInt.class) {
      return OptionalInt.empty();
    }
    if (raw == OptionalLong.class) {
      return OptionalLong.empty();
    }
    return raw == OptionalDouble.class ? OptionalDouble.empty() : null;
  }

  public static boolean isJdk(Class<?> type) {
    String module = type.getModule().getName();
    return module != null && (module.startsWith("java.") || module.startsWith("jdk."));
  }

  /// Whether the Kotlin compiler produced the class.
  public static boolean isKotlin(Class<?> type) {
    for (Annotation annotation : type.getDeclaredAnnotations()) {
      if (annotation.annotationType().getName().equals("kotlin.Metadata")) {
        return true;
      }
    }
    return false;
  }

  /// Whether the class is or extends the class named `name`, which need not be on the class path.
  static boolean hasSupertype(Class<?> type, String name) {
    for (Class<?> c = type; c != null; c = c.getSuperclass()) {
      if (c.getName().equals(name)) {
        return true;
      }
    }
    return false;
  }

  /// Reads a field that has been made accessible.
  static @Nullable Object readField(Field field, @Nullable Object owner) {
    try {
      return field.get(owner);
    } catch (IllegalAccessException e) {
      throw new SerializationException("Cannot read " + field, e);
    }
  }

  /// Calls an accessible method that does not return null.
  static Object invoke(Method method, @Nullable Object target, @Nullable Object... arguments) {
    try {
      return method.invoke(target, arguments);
    } catch (ReflectiveOperationException e) {
      Throwable cause = e.getCause() == null ? e : e.getCause();
      throw new SerializationException(method.getName() + " failed: " + cause, cause);
    }
  }

  /// The class and its superclasses, up to the first that belongs to the JDK.
  public static List<Class<?>> getOwnClasses(Class<?> type) {
    List<Class<?>> classes = new ArrayList<>();
    for (Class<?> c = type; c != null && !isJdk(c); c = c.getSuperclass()) {
      classes.add(c);
    }
    return classes;
  }

  /// The nearest of the class and its superclasses that belongs to the JDK.
  static Class<?> getJdkBase(Class<?> type) {
    Class<?> base = type;
    while (base != null && !isJdk(base)) {
      base = base.getSuperclass();
    }
    return base == null ? Object.class : base;
  }

  /// The fields of [#getOwnClasses] that are neither static nor transient.
  public static List<Field> getOwnFields(Class<?> type) {
    List<Field> fields = new ArrayList<>();
    for (Class<?> c : getOwnClasses(type)) {
      for (Field field : c.getDeclaredFields()) {
        if ((field.getModifiers() & (Modifier.STATIC | Modifier.TRANSIENT)) == 0) {
          fields.add(field);
        }
      }
    }
    return fields;
  }

  /// Users open their packages to this library only, which then opens them to Jackson.
  static void openToJackson(Class<?> type) {
    for (Class<?> c : getOwnClasses(type)) {
      if (c.getModule().isOpen(c.getPackageName(), LIBRARY)) {
        c.getModule().addOpens(c.getPackageName(), JACKSON);
      }
    }
  }

  public static void requireOpen(Class<?> type) {
    if (!type.getModule().isOpen(type.getPackageName(), LIBRARY)) {
      throw new SerializationException(
          "%s is closed to the library. Add `opens %s to org.dbos4j;` to %s."
              .formatted(type.getName(), type.getPackageName(), type.getModule()));
    }
  }

  /// A constructor that makes a `type` but runs only the given one of a superclass.
  public static Constructor<?> createBypassingConstructor(Class<?> type, Constructor<?> inherited)
      throws ReflectiveOperationException {
    // jdk.unsupported exports this for serialization libraries, but javac warns about a direct
    // reference.
    Class<?> factory = Class.forName("sun.reflect.ReflectionFactory");
    return (Constructor<?>)
        factory
            .getMethod("newConstructorForSerialization", Class.class, Constructor.class)
            .invoke(factory.getMethod("getReflectionFactory").invoke(null), type, inherited);
  }

  private static Class<?> toRawClass(Type type) {
    return TypeFactory.rawClass(type);
  }
}
