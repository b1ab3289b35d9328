package org.dbos4j.internal.proxy;

import module java.base;

import java.lang.invoke.MethodHandles.Lookup;
import org.dbos4j.DBOSException;
import org.jspecify.annotations.Nullable;

/// A class with workflows or steps, and the generated subclass that passes their calls, including
/// those through `this`, to an [Interceptor]. It has no state of any one DBOS instance.
public final class DurableClass<T> {
  private static final ClassValue<DurableClass<?>> GENERATED =
      new ClassValue<>() {
        @Override
        protected DurableClass<?> computeValue(Class<?> type) {
          try {
            return new DurableClass<>(type);
          } catch (ReflectiveOperationException e) {
            throw new DBOSException("Cannot subclass " + type.getName() + ": " + e, e);
          }
        }
      };

  private final Class<T> type;
  private final Class<? extends T> subclass;
  private final List<DurableMethod> methods;
  private final VarHandle bound;

  private DurableClass(Class<T> type) throws ReflectiveOperationException {
    Lookup lookup = createLookup(type);
    List<AnnotatedMethod> found = MethodFinder.find(type);
    ClassValidator.checkMethods(lookup, found);
    this.type = type;
    this.subclass = lookup.defineClass(SubclassGenerator.generate(type, found)).asSubclass(type);

    Lookup inside = createLookup(subclass);
    List<DurableMethod> linked = new ArrayList<>();
    for (AnnotatedMethod method : found) {
      linked.add(new DurableMethod(linked.size(), method, inside));
    }
    this.methods = List.copyOf(linked);
    this.bound = inside.findVarHandle(subclass, SubclassGenerator.BOUND, InvocationHandler[].class);
    inside
        .findStaticVarHandle(subclass, SubclassGenerator.UNBOUND, InvocationHandler[].class)
        .setVolatile((Object) createHandlers(DurableClass::rejectUnbound));
  }

  /// Validates the class and generates its subclass, once.
  ///
  /// @throws DBOSException if the class or one of its methods cannot be made durable
  @SuppressWarnings("unchecked") // Each value was computed from its key.
  public static <T> DurableClass<T> of(Class<T> type) {
    ClassValidator.checkClass(type);
    initialize(type);
    // ClassValue alone may compute a value twice, but a class can be defined only once.
    synchronized (GENERATED) {
      return (DurableClass<T>) GENERATED.get(type);
    }
  }

  /// Whether the class declares or inherits an annotated method, valid or not.
  public static boolean hasDurableMethods(Class<?> type) {
    return MethodFinder.hasAny(type);
  }

  /// The class from whose [#getSubclass()] the object was made.
  ///
  /// @throws DBOSException if it was not made from one
  @SuppressWarnings("unchecked") // The object is an instance of the class that is returned.
  public static <T> DurableClass<? super T> ofInstance(T instance) {
    Class<?> generated = SubclassGenerator.findGeneratedAncestor(instance.getClass());
    if (generated == null) {
      throw new DBOSException(
          "This %s was made with `new`, so calls to it cannot be intercepted. Make it with dbos.register(...), or construct the generated subclass."
              .formatted(instance.getClass().getName()));
    }
    return (DurableClass<? super T>) of(generated.getSuperclass());
  }

  /// The user's class.
  public Class<T> getType() {
    return type;
  }

  /// For a container that constructs the object itself. It mirrors the non-private constructors,
  /// and keeps annotations, generic signatures and parameter names. It can be subclassed again.
  public Class<? extends T> getSubclass() {
    return subclass;
  }

  public List<DurableMethod> getMethods() {
    return methods;
  }

  /// Constructs an unbound object with the constructor that Java would choose. An unchecked
  /// exception from the constructor propagates.
  ///
  /// @throws DBOSException if no single constructor matches, or if it throws a checked exception
  public T construct(@Nullable Object... args) {
    return type.cast(new ConstructorResolver(type, subclass).construct(args));
  }

  /// Sends the object's workflow and step calls to the interceptor. Until then they throw.
  ///
  /// @throws DBOSException if the object is already bound
  public void bind(T instance, Interceptor interceptor) {
    if (!bound.compareAndSet(instance, (InvocationHandler[]) null, createHandlers(interceptor))) {
      throw new DBOSException(
          "This " + type.getName() + " is already registered. Register each object once.");
    }
  }

  /// Rejects a field that holds an unregistered object with workflows or steps, directly or as an
  /// element of an array, collection, map or optional.
  public void checkFields(T instance) {
    FieldValidator.check(type, instance);
  }

  private InvocationHandler[] createHandlers(Interceptor interceptor) {
    InvocationHandler[] handlers = new InvocationHandler[methods.size()];
    for (DurableMethod method : methods) {
      handlers[method.getIndex()] = (_, _, args) -> interceptor.intercept(method, args);
    }
    return handlers;
  }

  private static Object rejectUnbound(DurableMethod method, @Nullable Object[] args) {
    throw new DBOSException(
        method
            + " was called before its object was registered, as from a constructor or an"
            + " initializer. Call it after registration.");
  }

  /// Runs the user's static initializers, which must not run while the lock is held.
  private static void initialize(Class<?> type) {
    try {
      createLookup(type).ensureInitialized(type);
    } catch (IllegalAccessException e) {
      throw new IllegalStateException("A class has access to itself", e);
    }
  }

  private static Lookup createLookup(Class<?> type) {
    DurableClass.class.getModule().addReads(type.getModule());
    try {
      return MethodHandles.privateLookupIn(type, MethodHandles.lookup());
    } catch (IllegalAccessException e) {
      throw ClassValidator.createError(
          type,
          "%s does not open its package. Add `opens %s to org.dbos4j;` to its module-info.java"
              .formatted(type.getModule(), type.getPackageName()));
    }
  }
}
