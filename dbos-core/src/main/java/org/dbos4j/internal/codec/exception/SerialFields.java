package org.dbos4j.internal.codec.exception;

import static java.util.Objects.requireNonNull;

import module java.base;

import org.dbos4j.SerializationException;
import org.jspecify.annotations.Nullable;

/// Accesses the fields of an exception class whose module is closed to reflection, such as the
/// JDK's. It uses the accessors that `jdk.unsupported` provides to serialization libraries. They
/// copy one class's fields to and from a map, and run no `readObject` or `writeObject` method.
final class SerialFields {
  private final MethodHandle fieldWriter;
  private final MethodHandle fieldReader;

  SerialFields(Class<?> declaringClass) throws ReflectiveOperationException {
    fieldWriter = findAccessor("defaultWriteObjectForSerialization", declaringClass);
    fieldReader = findAccessor("defaultReadObjectForSerialization", declaringClass);
  }

  /// Whether the serializable fields of `declaringClass` are its declared fields.
  static boolean isSupported(Class<?> declaringClass) {
    return !Externalizable.class.isAssignableFrom(declaringClass)
        && Arrays.stream(declaringClass.getDeclaredFields())
            .noneMatch(field -> field.getName().equals("serialPersistentFields"));
  }

  @Nullable Object getValue(Throwable instance, String name) {
    return getValues(instance).get(name);
  }

  void setValue(Throwable instance, String name, @Nullable Object value) {
    Map<String, @Nullable Object> values = getValues(instance);
    values.put(name, value);
    try {
      fieldReader.invoke(
          instance,
          new ObjectInputStream() {
            @Override
            public GetField readFields() {
              return new FieldSource(values);
            }
          });
    } catch (Throwable e) {
      throw new SerializationException("field " + name + ": " + e);
    }
  }

  private Map<String, @Nullable Object> getValues(Throwable instance) {
    FieldSink sink = new FieldSink();
    try {
      fieldWriter.invoke(
          instance,
          new ObjectOutputStream() {
            @Override
            public PutField putFields() {
              return sink;
            }

            @Override
            public void writeFields() {}
          });
    } catch (Throwable e) {
      throw new SerializationException("its fields are inaccessible: " + e);
    }
    return sink.values;
  }

  private static MethodHandle findAccessor(String name, Class<?> declaringClass)
      throws ReflectiveOperationException {
    // javac warns about a direct reference to this class.
    Class<?> factory = Class.forName("sun.reflect.ReflectionFactory");
    Object instance = factory.getMethod("getReflectionFactory").invoke(null);
    return (MethodHandle) factory.getMethod(name, Class.class).invoke(instance, declaringClass);
  }

  private static final class FieldSink extends ObjectOutputStream.PutField {
    private final Map<String, @Nullable Object> values = new HashMap<>();

    @Override
    public void put(String name, boolean value) {
      values.put(name, value);
    }

    @Override
    public void put(String name, byte value) {
      values.put(name, value);
    }

    @Override
    public void put(String name, char value) {
      values.put(name, value);
    }

    @Override
    public void put(String name, short value) {
      values.put(name, value);
    }

    @Override
    public void put(String name, int value) {
      values.put(name, value);
    }

    @Override
    public void put(String name, long value) {
      values.put(name, value);
    }

    @Override
    public void put(String name, float value) {
      values.put(name, value);
    }

    @Override
    public void put(String name, double value) {
      values.put(name, value);
    }

    @Override
    public void put(String name, @Nullable Object value) {
      values.put(name, value);
    }

    @Override
    @SuppressWarnings({"deprecation", "removal"})
    public void write(ObjectOutput out) {
      throw new UnsupportedOperationException();
    }
  }

  private static final class FieldSource extends ObjectInputStream.GetField {
    private final Map<String, @Nullable Object> values;

    FieldSource(Map<String, @Nullable Object> values) {
      this.values = values;
    }

    @Override
    public boolean get(String name, boolean defaultValue) {
      return (boolean) requireNonNull(values.get(name));
    }

    @Override
    public byte get(String name, byte defaultValue) {
      return (byte) requireNonNull(values.get(name));
    }

    @Override
    public char get(String name, char defaultValue) {
      return (char) requireNonNull(values.get(name));
    }

    @Override
    public short get(String name, short defaultValue) {
      return (short) requireNonNull(values.get(name));
    }

    @Override
    public int get(String name, int defaultValue) {
      return (int) requireNonNull(values.get(name));
    }

    @Override
    public long get(String name, long defaultValue) {
      return (long) requireNonNull(values.get(name));
    }

    @Override
    public float get(String name, float defaultValue) {
      return (float) requireNonNull(values.get(name));
    }

    @Override
    public double get(String name, double defaultValue) {
      return (double) requireNonNull(values.get(name));
    }

    @Override
    public @Nullable Object get(String name, @Nullable Object defaultValue) {
      return values.get(name);
    }

    @Override
    public boolean defaulted(String name) {
      return false;
    }

    @Override
    public ObjectStreamClass getObjectStreamClass() {
      throw new UnsupportedOperationException();
    }
  }
}
