package org.dbos4j.internal.proxy;

import module java.base;

import org.dbos4j.internal.util.GenericTypes;
import org.jspecify.annotations.Nullable;

/// Generates the class file of the intercepting subclass:
///
/// ```java
/// public class Crawler$DBOS extends Crawler {
///   private static InvocationHandler[] dbos$unbound;
///   private transient volatile InvocationHandler[] dbos$bound;
///
///   public Crawler$DBOS(HttpClient http) { super(http); }
///
///   public Page fetch(String url) throws IOException {
///     return (Page) requireNonNullElse(dbos$bound, dbos$unbound)[0].invoke(this, null, {url});
///   }
/// }
/// ```
///
/// The class is defined in the user's module, so it refers only to the user's types and the JDK's.
final class SubclassGenerator {
  static final String BOUND = "dbos$bound";
  static final String UNBOUND = "dbos$unbound";

  // With "$$" in the name, Spring would treat the class as its own proxy and use the superclass.
  private static final String SUFFIX = "$DBOS";
  private static final ClassDesc HANDLERS = describe(InvocationHandler[].class);

  private final Class<?> type;
  private final ClassDesc subclass;

  private SubclassGenerator(Class<?> type) {
    this.type = type;
    subclass = ClassDesc.of(type.getName() + SUFFIX);
  }

  static byte[] generate(Class<?> type, List<AnnotatedMethod> methods) {
    SubclassGenerator generator = new SubclassGenerator(type);
    // The code has no branches, so it needs no stack maps, and no class has to be loaded for them.
    return ClassFile.of(ClassFile.StackMapsOption.DROP_STACK_MAPS)
        .build(generator.subclass, builder -> generator.addMembers(builder, methods));
  }

  /// The generated class that `type` is or extends, if any.
  static @Nullable Class<?> findGeneratedAncestor(Class<?> type) {
    for (Class<?> c = type; c.getSuperclass() != null; c = c.getSuperclass()) {
      if (c.getName().equals(c.getSuperclass().getName() + SUFFIX)) {
        return c;
      }
    }
    return null;
  }

  private void addMembers(ClassBuilder builder, List<AnnotatedMethod> methods) {
    int fieldFlags = ClassFile.ACC_PRIVATE | ClassFile.ACC_SYNTHETIC | ClassFile.ACC_VOLATILE;
    builder
        .withFlags(ClassFile.ACC_PUBLIC | ClassFile.ACC_SUPER)
        .withSuperclass(describe(type))
        .with(SignatureAttribute.of(builder.constantPool().utf8Entry(Signatures.ofSubclass(type))))
        .with(AnnotationCopier.copyAnnotations(type))
        .withField(UNBOUND, HANDLERS, fieldFlags | ClassFile.ACC_STATIC)
        .withField(BOUND, HANDLERS, fieldFlags | ClassFile.ACC_TRANSIENT);
    for (Constructor<?> constructor : type.getDeclaredConstructors()) {
      if (!Modifier.isPrivate(constructor.getModifiers()) && !constructor.isSynthetic()) {
        addConstructor(builder, constructor);
      }
    }
    for (int i = 0; i < methods.size(); i++) {
      addOverride(builder, i, methods.get(i));
      addBridges(builder, methods.get(i));
    }
  }

  private void addConstructor(ClassBuilder builder, Constructor<?> original) {
    addMirror(
        builder,
        original,
        ConstantDescs.INIT_NAME,
        Signatures.of(original),
        code -> {
          loadArguments(code, original, original);
          code.invokespecial(describe(type), ConstantDescs.INIT_NAME, describe(original)).return_();
        });
  }

  private void addOverride(ClassBuilder builder, int index, AnnotatedMethod method) {
    Method original = method.getImplementation();
    Class<?>[] parameters = original.getParameterTypes();
    addMirror(
        builder,
        original,
        original.getName(),
        Signatures.of(method),
        code -> {
          code.aload(0)
              .getfield(subclass, BOUND, HANDLERS)
              .getstatic(subclass, UNBOUND, HANDLERS)
              .invokestatic(
                  describe(Objects.class),
                  "requireNonNullElse",
                  describeMethod(Object.class, Object.class, Object.class))
              .checkcast(HANDLERS)
              .loadConstant(index)
              .aaload();
          code.aload(0)
              .aconst_null()
              .loadConstant(parameters.length)
              .anewarray(ConstantDescs.CD_Object);
          for (int i = 0; i < parameters.length; i++) {
            loadArgument(code.dup().loadConstant(i), i, parameters[i], Object.class);
            code.aastore();
          }
          code.invokeinterface(
              describe(InvocationHandler.class),
              "invoke",
              describeMethod(Object.class, Object.class, Method.class, Object[].class));
          convert(code, Object.class, original.getReturnType());
          code.return_(TypeKind.from(original.getReturnType()));
        });
  }

  /// The compiler's bridge to an inherited method is a super call, which would bypass the override.
  private void addBridges(ClassBuilder builder, AnnotatedMethod method) {
    Method target = method.getImplementation();
    int flags = getAccessFlags(target) | ClassFile.ACC_BRIDGE | ClassFile.ACC_SYNTHETIC;
    Set<MethodTypeDesc> added = new HashSet<>(Set.of(describe(target)));
    for (Method overridden : method.declarations()) {
      if (added.add(describe(overridden))) {
        builder.withMethodBody(
            target.getName(),
            describe(overridden),
            flags,
            code -> {
              loadArguments(code, overridden, target);
              code.invokevirtual(subclass, target.getName(), describe(target));
              convert(code, target.getReturnType(), overridden.getReturnType());
              code.return_(TypeKind.from(overridden.getReturnType()));
            });
      }
    }
  }

  /// Adds a method with the signature, exceptions and annotations of `original`.
  private static void addMirror(
      ClassBuilder builder,
      Executable original,
      String name,
      String signature,
      Consumer<CodeBuilder> body) {
    int flags = getAccessFlags(original) | (original.isVarArgs() ? ClassFile.ACC_VARARGS : 0);
    builder.withMethod(
        name,
        describe(original),
        flags,
        method -> {
          method
              .with(SignatureAttribute.of(method.constantPool().utf8Entry(signature)))
              .with(ExceptionsAttribute.ofSymbols(describeAll(original.getExceptionTypes())));
          AnnotationCopier.copyToMethod(original, method);
          method.withCode(body);
        });
  }

  private static int getAccessFlags(Executable original) {
    return original.getModifiers() & (Modifier.PUBLIC | Modifier.PROTECTED);
  }

  private static void loadArguments(CodeBuilder code, Executable caller, Executable callee) {
    code.aload(0);
    for (int i = 0; i < caller.getParameterCount(); i++) {
      loadArgument(code, i, caller.getParameterTypes()[i], callee.getParameterTypes()[i]);
    }
  }

  private static void loadArgument(CodeBuilder code, int index, Class<?> from, Class<?> to) {
    code.loadLocal(TypeKind.from(from), code.parameterSlot(index));
    convert(code, from, to);
  }

  /// Boxes, casts or unboxes the value on top of the stack.
  private static void convert(CodeBuilder code, Class<?> from, Class<?> to) {
    if (to == void.class || to.isAssignableFrom(from)) {
      return;
    }
    if (from.isPrimitive()) {
      Class<?> box = GenericTypes.box(from);
      code.invokestatic(describe(box), "valueOf", describeMethod(box, from));
      return;
    }
    ClassDesc reference = describe(GenericTypes.box(to));
    code.checkcast(reference);
    if (to.isPrimitive()) {
      code.invokevirtual(reference, to.getName() + "Value", MethodTypeDesc.of(describe(to)));
    }
  }

  static ClassDesc describe(Class<?> type) {
    return ClassDesc.ofDescriptor(type.descriptorString());
  }

  private static MethodTypeDesc describe(Executable executable) {
    return describeMethod(
        executable instanceof Method method ? method.getReturnType() : void.class,
        executable.getParameterTypes());
  }

  private static MethodTypeDesc describeMethod(Class<?> returnType, Class<?>... parameterTypes) {
    return MethodTypeDesc.of(describe(returnType), describeAll(parameterTypes));
  }

  private static List<ClassDesc> describeAll(Class<?>[] types) {
    return Stream.of(types).map(SubclassGenerator::describe).toList();
  }
}
