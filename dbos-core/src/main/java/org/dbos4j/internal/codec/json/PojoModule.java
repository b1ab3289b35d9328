package org.dbos4j.internal.codec.json;

import module java.base;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.DeserializationConfig;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.PropertyName;
import com.fasterxml.jackson.databind.SerializationConfig;
import com.fasterxml.jackson.databind.deser.BeanDeserializerBuilder;
import com.fasterxml.jackson.databind.deser.BeanDeserializerModifier;
import com.fasterxml.jackson.databind.deser.Deserializers;
import com.fasterxml.jackson.databind.deser.ValueInstantiator;
import com.fasterxml.jackson.databind.introspect.AnnotatedClass;
import com.fasterxml.jackson.databind.introspect.AnnotatedWithParams;
import com.fasterxml.jackson.databind.introspect.BeanPropertyDefinition;
import com.fasterxml.jackson.databind.introspect.NopAnnotationIntrospector;
import com.fasterxml.jackson.databind.introspect.VisibilityChecker;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.ser.BeanPropertyWriter;
import com.fasterxml.jackson.databind.ser.BeanSerializerModifier;
import com.fasterxml.jackson.databind.ser.Serializers;
import org.dbos4j.SerializationException;
import org.jspecify.annotations.Nullable;

/// Stores an ordinary object as its fields, and rejects one that has other state.
@SuppressWarnings("serial")
final class PojoModule extends SimpleModule {
  /// Jackson would consume these, drop part of them, or load a class that the text names.
  private static final List<Class<?>> NOT_DATA =
      List.of(BaseStream.class, Iterator.class, Calendar.class, Type.class);

  @Override
  public void setupModule(SetupContext context) {
    context.appendAnnotationIntrospector(
        new NopAnnotationIntrospector() {
          // The one hook that runs before Jackson touches any member of a class.
          @Override
          public VisibilityChecker<?> findAutoDetectVisibility(
              AnnotatedClass type, VisibilityChecker<?> checker) {
            Classes.openToJackson(type.getRawType());
            return checker;
          }
        });
    context.addSerializers(
        new Serializers.Base() {
          @Override
          public @Nullable JsonSerializer<?> findSerializer(
              SerializationConfig config, JavaType type, BeanDescription bean) {
            requireData(type);
            requireStorable(type);
            return null;
          }
        });
    context.addKeyDeserializers((type, _, _) -> {
      requireData(type);
      return null;
    });
    context.addDeserializers(
        new Deserializers.Base() {
          @Override
          public @Nullable JsonDeserializer<?> findBeanDeserializer(
              JavaType type, DeserializationConfig config, BeanDescription bean) {
            requireData(type);
            return null;
          }
        });
    context.addBeanSerializerModifier(
        new BeanSerializerModifier() {
          @Override
          public List<BeanPropertyWriter> changeProperties(
              SerializationConfig config, BeanDescription bean, List<BeanPropertyWriter> fields) {
            requireOnlyFields(bean.getBeanClass());
            return selectFields(bean, fields);
          }
        });
    context.addBeanDeserializerModifier(
        new BeanDeserializerModifier() {
          @Override
          public BeanDeserializerBuilder updateBuilder(
              DeserializationConfig config, BeanDescription bean, BeanDeserializerBuilder builder) {
            ignoreRemovedFields(bean, builder);
            return builder;
          }
        });
    context.addValueInstantiators(PojoModule::selectInstantiator);
  }

  private static void requireData(JavaType type) {
    if (NOT_DATA.stream().anyMatch(type::isTypeOrSubTypeOf)) {
      throw createNotDataError(type.getRawClass(), "is not plain data");
    }
  }

  /// Jackson can write more of the JDK's classes than it can restore.
  private static void requireStorable(JavaType type) {
    Class<?> raw = type.getRawClass();
    if (Classes.isJdk(raw)
        && type.isConcrete()
        && !type.isJavaLangObject()
        && !type.isTypeOrSubTypeOf(Map.Entry.class)
        && !type.isTypeOrSubTypeOf(Iterable.class)
        && JdkTypes.findStorableType(raw) == null) {
      throw createNotDataError(raw, "keeps its state inside the JDK");
    }
  }

  /// An annotated getter that has no setter must not replace the value of its field.
  private static List<BeanPropertyWriter> selectFields(
      BeanDescription bean, List<BeanPropertyWriter> writers) {
    List<BeanPropertyWriter> selected = new ArrayList<>(writers);
    for (BeanPropertyDefinition property : bean.findProperties()) {
      if (!property.hasGetter() || property.hasSetter()) {
        continue;
      }
      if (property.hasField() && (bean.isRecordType() || !property.hasConstructorParameter())) {
        selected.replaceAll(writer ->
            writer.getName().equals(property.getName())
                    && writer.getClass() == BeanPropertyWriter.class
                    && writer.getType().equals(property.getField().getType())
                ? new FieldWriter(writer, property.getField().getAnnotated())
                : writer);
      }
    }
    return selected;
  }

  /// Skips the properties that have no field: removed ones, and those that a getter computes.
  private static void ignoreRemovedFields(BeanDescription bean, BeanDeserializerBuilder builder) {
    JsonIgnoreProperties ignored = bean.getClassAnnotations().get(JsonIgnoreProperties.class);
    List<String> names = new ArrayList<>(ignored == null ? List.of() : List.of(ignored.value()));
    for (BeanPropertyDefinition property : bean.findProperties()) {
      if (property.hasGetter()) {
        names.add(property.getName());
      }
    }
    for (String name : names) {
      if (!builder.hasProperty(PropertyName.construct(name))) {
        builder.addIgnorable(name);
      }
    }
  }

  private static void requireOnlyFields(Class<?> type) {
    if (type.isInterface()) {
      return;
    }
    if (type.isSynthetic() || type.isAnonymousClass()) {
      throw createNotDataError(type, "is a lambda or an anonymous class");
    }
    if (!extendsNoJdkState(type)) {
      throw createNotDataError(type, "keeps its state inside the JDK");
    }
    Classes.getOwnClasses(type).forEach(Classes::requireOpen);
    Set<String> names = new HashSet<>();
    for (Field field : Classes.getOwnFields(type)) {
      if (field.isSynthetic()) {
        throw createNotDataError(
            type, "is an inner class, which references its enclosing instance");
      }
      if (!names.add(field.getName())) {
        throw createNotDataError(type, "has two fields named " + field.getName());
      }
    }
  }

  private static boolean extendsNoJdkState(Class<?> type) {
    Class<?> base = Classes.getJdkBase(type);
    return base == Object.class || base == Record.class;
  }

  private static SerializationException createNotDataError(Class<?> type, String reason) {
    return new SerializationException(
        "%s %s. Use a record, mark the field transient, or add a Jackson module with Serializer.json(...)."
            .formatted(type.getTypeName(), reason));
  }

  /// A constructor with parameters may change or rename what it is given, and its parameters' names
  /// are often not compiled in. So it is bypassed, unless transient fields need it to have run.
  private static ValueInstantiator selectInstantiator(
      DeserializationConfig config, BeanDescription bean, ValueInstantiator defaultInstantiator) {
    Class<?> type = bean.getBeanClass();
    if (Classes.isJdk(type)
        || type.isRecord()
        || !extendsNoJdkState(type)
        || Modifier.isAbstract(type.getModifiers())
        || bean.getType().isContainerType()
        || bean.findJsonValueAccessor() != null
        || hasAnnotatedCreator(config, bean)
        || (defaultInstantiator.canCreateFromObjectWith() && hasTransientField(type))) {
      return defaultInstantiator;
    }
    try {
      boolean hasConstructor =
          defaultInstantiator.canCreateUsingDefault() && !ConstantModule.isSingleton(type);
      Constructor<?> constructor =
          hasConstructor
              ? type.getDeclaredConstructor()
              : Classes.createBypassingConstructor(type, Object.class.getConstructor());
      constructor.setAccessible(true);
      return new EmptyInstantiator(constructor, type, !hasConstructor);
    } catch (ReflectiveOperationException e) {
      throw new SerializationException(type.getTypeName() + " cannot be created", e);
    }
  }

  static boolean bypassesConstructor(ValueInstantiator instantiator) {
    return instantiator instanceof EmptyInstantiator empty && empty.bypassesConstructor;
  }

  private static boolean hasAnnotatedCreator(DeserializationConfig config, BeanDescription bean) {
    AnnotatedClass type = bean.getClassInfo();
    return Stream.<AnnotatedWithParams>concat(
            type.getConstructors().stream(), type.getFactoryMethods().stream())
        .anyMatch(creator ->
            config.getAnnotationIntrospector().findCreatorAnnotation(config, creator) != null
                || (creator.getParameterCount() > 0
                    && creator.getParameter(0).hasAnnotation(JsonProperty.class)));
  }

  private static boolean hasTransientField(Class<?> type) {
    return Classes.getOwnClasses(type).stream()
        .flatMap(c -> Arrays.stream(c.getDeclaredFields()))
        .map(Field::getModifiers)
        .anyMatch(modifiers -> Modifier.isTransient(modifiers) && !Modifier.isStatic(modifiers));
  }

  private static final class FieldWriter extends BeanPropertyWriter {
    FieldWriter(BeanPropertyWriter getterWriter, Field field) {
      super(getterWriter);
      field.setAccessible(true);
      _accessorMethod = null;
      _field = field;
    }
  }

  /// Creates an empty object for Jackson to populate, only from a JSON object.
  private static final class EmptyInstantiator extends ValueInstantiator.Base {
    private final Constructor<?> constructor;
    private final boolean bypassesConstructor;

    EmptyInstantiator(Constructor<?> constructor, Class<?> type, boolean bypassesConstructor) {
      super(type);
      this.constructor = constructor;
      this.bypassesConstructor = bypassesConstructor;
    }

    @Override
    public boolean canCreateUsingDefault() {
      return true;
    }

    @Override
    public Object createUsingDefault(DeserializationContext context) throws IOException {
      try {
        return constructor.newInstance();
      } catch (ReflectiveOperationException e) {
        return context.handleInstantiationProblem(
            getValueClass(), null, e.getCause() == null ? e : e.getCause());
      }
    }
  }
}
