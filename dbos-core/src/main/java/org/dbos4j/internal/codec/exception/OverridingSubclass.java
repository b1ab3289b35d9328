package org.dbos4j.internal.codec.exception;

import static java.lang.classfile.ClassFile.ACC_FINAL;
import static java.lang.classfile.ClassFile.ACC_PUBLIC;
import static java.lang.classfile.ClassFile.ACC_SYNTHETIC;

import module java.base;

import org.jspecify.annotations.Nullable;

/// Generates a subclass whose `getMessage` and `getCause` return stored values. It is for an
/// exception that computes either from state that cannot be stored. A `catch` clause matches the
/// subclass as it does the original class.
final class OverridingSubclass {
  private static final String SUFFIX = "$$Stored";

  /// Each overridden getter returns a field of the same name.
  private static final Map<String, Class<?>> GETTERS =
      Map.of("getMessage", String.class, "getCause", Throwable.class);

  private static final ClassValue<Optional<Class<?>>> SUBCLASSES =
      new ClassValue<>() {
        @Override
        protected Optional<Class<?>> computeValue(Class<?> type) {
          return define(type);
        }
      };

  private OverridingSubclass() {}

  /// Returns the class of `error`, or its superclass if the class is generated.
  static Class<?> getOriginalClass(Throwable error) {
    Class<?> type = error.getClass();
    return type.isSynthetic() && type.getName().endsWith(SUFFIX) ? type.getSuperclass() : type;
  }

  /// Returns the subclass, or empty if `type` is final, sealed or inaccessible.
  static Optional<Class<?>> find(Class<?> type) {
    return SUBCLASSES.get(type);
  }

  private static synchronized Optional<Class<?>> define(Class<?> type) {
    Module library = OverridingSubclass.class.getModule();
    try {
      if (!type.getModule().isOpen(type.getPackageName(), library)) {
        String name = "org.dbos4j.generated." + type.getName() + SUFFIX;
        return Optional.of(new SubclassLoader(type).define(name, generateClassFile(name, type)));
      }
      library.addReads(type.getModule());
      MethodHandles.Lookup lookup = MethodHandles.privateLookupIn(type, MethodHandles.lookup());
      String name = type.getName() + SUFFIX;
      try {
        return Optional.of(lookup.findClass(name));
      } catch (ClassNotFoundException _) {
        return Optional.of(lookup.defineClass(generateClassFile(name, type)));
      }
    } catch (ReflectiveOperationException | LinkageError _) {
      return Optional.empty();
    }
  }

  static void setValues(Throwable instance, @Nullable String message, @Nullable Throwable cause)
      throws ReflectiveOperationException {
    setField(instance, "getMessage", message);
    setField(instance, "getCause", cause);
  }

  private static void setField(Throwable instance, String name, @Nullable Object value)
      throws ReflectiveOperationException {
    Field field = instance.getClass().getDeclaredField(name);
    field.setAccessible(true);
    field.set(instance, value);
  }

  private static byte[] generateClassFile(String name, Class<?> superclass)
      throws NoSuchMethodException {
    Set<String> finalGetters = new HashSet<>();
    for (String getter : GETTERS.keySet()) {
      if (Modifier.isFinal(superclass.getMethod(getter).getModifiers())) {
        finalGetters.add(getter);
      }
    }
    ClassDesc self = ClassDesc.of(name);
    return ClassFile.of()
        .build(
            self,
            builder -> {
              builder.withFlags(ACC_PUBLIC | ACC_FINAL | ACC_SYNTHETIC);
              builder.withSuperclass(ClassDesc.of(superclass.getName()));
              GETTERS.forEach((getter, returnType) -> {
                ClassDesc result = ClassDesc.of(returnType.getName());
                builder.withField(getter, result, ACC_SYNTHETIC);
                if (!finalGetters.contains(getter)) {
                  builder.withMethodBody(
                      getter,
                      MethodTypeDesc.of(result),
                      ACC_PUBLIC,
                      code -> code.aload(0).getfield(self, getter, result).areturn());
                }
              });
            });
  }

  private static final class SubclassLoader extends ClassLoader {
    SubclassLoader(Class<?> superclass) {
      super(superclass.getClassLoader());
    }

    Class<?> define(String name, byte[] classFile) {
      return defineClass(name, classFile, 0, classFile.length);
    }
  }
}
