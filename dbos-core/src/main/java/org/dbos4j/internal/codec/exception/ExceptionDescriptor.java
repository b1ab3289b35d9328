package org.dbos4j.internal.codec.exception;

import static java.util.Map.entry;

import module java.base;

import java.sql.BatchUpdateException;
import java.sql.SQLException;
import org.dbos4j.SerializationException;
import org.dbos4j.internal.codec.json.Classes;
import org.jspecify.annotations.Nullable;

/// The parts of an exception class, and how to rebuild an instance from them. None of the class's
/// own constructors runs, because it may compose the message. A JDK superclass's constructor runs,
/// and then the fields are set.
final class ExceptionDescriptor {
  /// The message that Throwable holds, which an overriding getMessage may add to.
  static final String MESSAGE = "getMessage";

  /// These classes are stored as the arguments of a public constructor, under their getters' names.
  /// The names are part of the stored format.
  private static final Map<Class<?>, List<String>> JDK_GETTERS =
      Map.ofEntries(
          entry(Throwable.class, List.of(MESSAGE)),
          entry(SQLException.class, List.of(MESSAGE, "getSQLState", "getErrorCode")),
          entry(
              BatchUpdateException.class,
              List.of(MESSAGE, "getSQLState", "getErrorCode", "getUpdateCounts")),
          entry(FileSystemException.class, List.of("getFile", "getOtherFile", "getReason")),
          entry(InvalidPathException.class, List.of("getInput", "getReason", "getIndex")),
          entry(URISyntaxException.class, List.of("getInput", "getReason", "getIndex")),
          entry(HttpRetryException.class, List.of(MESSAGE, "responseCode", "getLocation")),
          entry(DateTimeParseException.class, List.of(MESSAGE, "getParsedString", "getErrorIndex")),
          entry(ParseException.class, List.of(MESSAGE, "getErrorOffset")),
          entry(PatternSyntaxException.class, List.of("getDescription", "getPattern", "getIndex")),
          entry(MissingResourceException.class, List.of(MESSAGE, "getClassName", "getKey")),
          entry(MalformedInputException.class, List.of("getInputLength")),
          entry(UnmappableCharacterException.class, List.of("getInputLength")),
          entry(UnsupportedCharsetException.class, List.of("getCharsetName")),
          entry(InvocationTargetException.class, List.of("getTargetException", MESSAGE)));

  private static final ClassValue<ExceptionDescriptor> DESCRIPTORS =
      new ClassValue<>() {
        @Override
        protected ExceptionDescriptor computeValue(Class<?> type) {
          try {
            return new ExceptionDescriptor(type);
          } catch (ReflectiveOperationException e) {
            throw new SerializationException(e.toString(), e);
          }
        }
      };

  private static final SerialFields THROWABLE_FIELDS = accessThrowableFields();

  interface Getter {
    @Nullable Object get(Throwable error) throws Throwable;
  }

  interface Setter {
    void set(Throwable error, @Nullable Object value) throws IllegalAccessException;
  }

  /// A constructor argument, which has no setter, or else a field.
  ///
  /// @param closed whether it is a field that reflection cannot access
  record Part(String name, Type type, Getter getter, @Nullable Setter setter, boolean closed) {}

  private final Class<?> type;
  private final Map<String, Part> parts = new LinkedHashMap<>();
  private final List<String> arguments;
  private final Constructor<?> jdkConstructor;
  private final Constructor<?> constructor;

  static ExceptionDescriptor of(Class<?> type) {
    return DESCRIPTORS.get(type);
  }

  private ExceptionDescriptor(Class<?> type) throws ReflectiveOperationException {
    this.type = type;
    Class<?> base = type;
    List<String> getters = JDK_GETTERS.get(base);
    while (getters == null) {
      base = base.getSuperclass();
      getters = JDK_GETTERS.get(base);
    }
    arguments = getters;
    List<Class<?>> argumentTypes = new ArrayList<>();
    for (String name : arguments) {
      Method method = base.getMethod(name);
      argumentTypes.add(method.getReturnType());
      Getter getter =
          name.equals(MESSAGE)
              ? error -> THROWABLE_FIELDS.getValue(error, "detailMessage")
              : findJdkGetter(type, method);
      parts.put(name, new Part(name, method.getReturnType(), getter, null, false));
    }
    jdkConstructor = findConstructor(base, argumentTypes);
    constructor = Classes.createBypassingConstructor(type, jdkConstructor);
    for (Class<?> declaring = type; declaring != base; declaring = declaring.getSuperclass()) {
      for (Field field : declaring.getDeclaredFields()) {
        if ((field.getModifiers() & (Modifier.STATIC | Modifier.TRANSIENT)) == 0
            && !field.isSynthetic()) {
          addField(field);
        }
      }
    }
  }

  Iterable<Part> getParts() {
    return parts.values();
  }

  @Nullable Part findPart(String name) {
    return parts.get(name);
  }

  Part getPart(String name) {
    Part part = parts.get(name);
    if (part == null) {
      throw new SerializationException("it no longer has the field " + name);
    }
    return part;
  }

  /// A part that has no value is left null or zero.
  Throwable create(Map<String, @Nullable Object> values) throws ReflectiveOperationException {
    return create(constructor, values);
  }

  /// As [#create(Map)], but instantiates an [OverridingSubclass] if the class can have one.
  Throwable createOverriding(
      Map<String, @Nullable Object> values, @Nullable String message, @Nullable Throwable cause)
      throws ReflectiveOperationException {
    Class<?> subclass = OverridingSubclass.find(type).orElse(null);
    if (subclass == null) {
      return create(values);
    }
    Throwable error = create(Classes.createBypassingConstructor(subclass, jdkConstructor), values);
    OverridingSubclass.setValues(error, message, cause);
    return error;
  }

  /// Returns `error.getMessage()`, or the message that Throwable holds if an override throws.
  static @Nullable String getMessage(Throwable error) {
    try {
      return error.getMessage();
    } catch (RuntimeException | LinkageError | StackOverflowError _) {
      return (String) THROWABLE_FIELDS.getValue(error, "detailMessage");
    }
  }

  /// Returns `error.getCause()`, or null if an override throws.
  static @Nullable Throwable getCause(Throwable error) {
    try {
      return error.getCause();
    } catch (RuntimeException | LinkageError | StackOverflowError _) {
      return null;
    }
  }

  /// Sets the cause that Throwable holds, even if the class rejects `initCause`.
  static void setCause(Throwable error, Throwable cause) {
    try {
      error.initCause(cause);
    } catch (RuntimeException _) {
      THROWABLE_FIELDS.setValue(error, "cause", cause);
    }
  }

  private Throwable create(Constructor<?> allocator, Map<String, @Nullable Object> values)
      throws ReflectiveOperationException {
    Throwable error =
        (Throwable) allocator.newInstance(arguments.stream().map(values::get).toArray());
    for (Part part : parts.values()) {
      if (part.setter() != null && values.containsKey(part.name())) {
        part.setter().set(error, values.get(part.name()));
      }
    }
    return error;
  }

  private void addField(Field field) throws ReflectiveOperationException {
    Class<?> declaring = field.getDeclaringClass();
    String fieldName = field.getName();
    String name =
        parts.containsKey(fieldName) ? declaring.getSimpleName() + "." + fieldName : fieldName;
    if (isOpen(declaring)) {
      field.setAccessible(true);
      parts.put(name, new Part(name, field.getGenericType(), field::get, field::set, false));
    } else if (SerialFields.isSupported(declaring)) {
      SerialFields fields = new SerialFields(declaring);
      Getter getter = error -> fields.getValue(error, fieldName);
      Setter setter = (error, value) -> fields.setValue(error, fieldName, value);
      parts.put(name, new Part(name, field.getGenericType(), getter, setter, true));
    }
  }

  private static boolean isOpen(Class<?> type) {
    return !Classes.isJdk(type)
        && type.getModule().isOpen(type.getPackageName(), ExceptionDescriptor.class.getModule());
  }

  /// Calls the JDK's implementation of a getter, bypassing any override in an open package.
  private static Getter findJdkGetter(Class<?> type, Method getter)
      throws ReflectiveOperationException {
    List<Class<?>> own = Classes.getOwnClasses(type);
    if (own.isEmpty() || !isOpen(own.getLast())) {
      return getter::invoke;
    }
    Class<?> topmost = own.getLast();
    ExceptionDescriptor.class.getModule().addReads(topmost.getModule());
    MethodHandle handle =
        MethodHandles.privateLookupIn(topmost, MethodHandles.lookup())
            .findSpecial(
                topmost.getSuperclass(),
                getter.getName(),
                MethodType.methodType(getter.getReturnType()),
                topmost);
    return error -> handle.invoke(error);
  }

  private static Constructor<?> findConstructor(Class<?> base, List<Class<?>> types)
      throws NoSuchMethodException {
    return base == DateTimeParseException.class
        ? base.getConstructor(String.class, CharSequence.class, int.class)
        : base.getConstructor(types.toArray(Class<?>[]::new));
  }

  private static SerialFields accessThrowableFields() {
    try {
      return new SerialFields(Throwable.class);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("The module jdk.unsupported is required", e);
    }
  }
}
