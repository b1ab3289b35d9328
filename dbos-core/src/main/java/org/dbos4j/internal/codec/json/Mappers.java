package org.dbos4j.internal.codec.json;

import module java.base;

import com.fasterxml.jackson.annotation.JsonAutoDetect.Visibility;
import com.fasterxml.jackson.annotation.PropertyAccessor;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamWriteConstraints;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.core.util.JsonRecyclerPools;
import com.fasterxml.jackson.databind.AbstractTypeResolver;
import com.fasterxml.jackson.databind.AnnotationIntrospector;
import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.DeserializationConfig;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.cfg.CoercionAction;
import com.fasterxml.jackson.databind.cfg.CoercionInputShape;
import com.fasterxml.jackson.databind.deser.BeanDeserializerModifier;
import com.fasterxml.jackson.databind.deser.DefaultDeserializationContext;
import com.fasterxml.jackson.databind.deser.std.DelegatingDeserializer;
import com.fasterxml.jackson.databind.introspect.JacksonAnnotationIntrospector;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.jsontype.BasicPolymorphicTypeValidator;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.type.LogicalType;
import com.fasterxml.jackson.databind.util.ClassUtil;
import com.fasterxml.jackson.datatype.jdk8.Jdk8Module;
import com.fasterxml.jackson.module.paramnames.ParameterNamesModule;
import org.jspecify.annotations.Nullable;

/// Configures Jackson to write an object's fields, and to read only what matches the declared type.
final class Mappers {
  static final int MAX_DEPTH = 1_000;

  private Mappers() {}

  /// Creates the mapper that writes and reads values.
  static JsonMapper create(Consumer<JsonMapper.Builder> customizer) {
    JsonMapper.Builder builder = createBuilder(new StorageIntrospector());
    customizer.accept(builder.addModules(new ProtobufModule(), new DecimalModule()));
    return builder.build();
  }

  /// Creates the mapper that reads the names and formats that only release 0.1.0 wrote.
  static JsonMapper createLegacy(Consumer<JsonMapper.Builder> customizer) {
    JsonMapper.Builder builder = createBuilder(new LegacyIntrospector());
    customizer.accept(builder);
    return builder.build();
  }

  /// Whether `mapper` can create a deserializer for `type` and for each of its fields.
  static boolean canDeserialize(JsonMapper mapper, Type type) {
    try {
      return ((DefaultDeserializationContext) mapper.getDeserializationContext())
              .createDummyInstance(mapper.getDeserializationConfig())
              .findRootValueDeserializer(mapper.constructType(type))
          != null;
    } catch (IOException | RuntimeException _) {
      return false;
    }
  }

  /// Creates a mapper that applies every annotation and treats protobuf messages as fields, as
  /// release 0.1.0 did when it stored values.
  static JsonMapper createAnnotated(Consumer<JsonMapper.Builder> customizer) {
    JsonMapper.Builder builder = createBuilder(new JacksonAnnotationIntrospector());
    customizer.accept(builder);
    return builder.build();
  }

  private static JsonMapper.Builder createBuilder(AnnotationIntrospector introspector) {
    return JsonMapper.builder(createFactory())
        .annotationIntrospector(introspector)
        .visibility(PropertyAccessor.GETTER, Visibility.NONE)
        .visibility(PropertyAccessor.IS_GETTER, Visibility.NONE)
        .visibility(PropertyAccessor.SETTER, Visibility.NONE)
        .visibility(PropertyAccessor.FIELD, Visibility.ANY)
        .disable(MapperFeature.USE_GETTERS_AS_SETTERS, MapperFeature.ALLOW_COERCION_OF_SCALARS)
        .disable(
            SerializationFeature.FAIL_ON_EMPTY_BEANS,
            SerializationFeature.WRITE_DATES_AS_TIMESTAMPS)
        .disable(DeserializationFeature.ACCEPT_FLOAT_AS_INT)
        .enable(
            DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES,
            DeserializationFeature.FAIL_ON_NUMBERS_FOR_ENUMS)
        .withCoercionConfig(
            LogicalType.Textual,
            text ->
                text.setCoercion(CoercionInputShape.Integer, CoercionAction.Fail)
                    .setCoercion(CoercionInputShape.Float, CoercionAction.Fail)
                    .setCoercion(CoercionInputShape.Boolean, CoercionAction.Fail))
        // Allows no class, so @JsonTypeInfo(use = CLASS) cannot let stored text choose one.
        .polymorphicTypeValidator(BasicPolymorphicTypeValidator.builder().build())
        .setDefaultTyping(new SealedTypeModule.TypeResolver())
        .addModules(
            // Jackson asks the last module first, so this one rejects only what no other handles.
            new PojoModule(),
            new Jdk8Module(),
            new ParameterNamesModule(),
            new Adjustments(),
            new SealedTypeModule(),
            new MapKeyModule(),
            new JdkStringTypesModule(),
            new TypeTagModule(),
            new RuntimeTypeModule(),
            new TreeModule(),
            new ConstantModule(),
            new KotlinDefaultsModule());
  }

  private static JsonFactory createFactory() {
    return new JsonFactoryBuilder()
        // The default pool is thread-local, which is useless with a virtual thread for each
        // workflow.
        .recyclerPool(JsonRecyclerPools.newConcurrentDequePool())
        .disable(JsonFactory.Feature.FAIL_ON_SYMBOL_HASH_OVERFLOW)
        .disable(StreamWriteFeature.AUTO_CLOSE_CONTENT)
        .streamWriteConstraints(StreamWriteConstraints.builder().maxNestingDepth(MAX_DEPTH).build())
        .streamReadConstraints(
            StreamReadConstraints.builder()
                .maxNestingDepth(MAX_DEPTH)
                .maxStringLength(Integer.MAX_VALUE)
                .maxNameLength(Integer.MAX_VALUE)
                .maxNumberLength(Integer.MAX_VALUE)
                .build())
        .build();
  }

  @SuppressWarnings("serial")
  private static final class Adjustments extends SimpleModule {
    @Override
    public void setupModule(SetupContext context) {
      context.addAbstractTypeResolver(new LinkedCollections());
      context.addBeanDeserializerModifier(
          new BeanDeserializerModifier() {
            @Override
            public JsonDeserializer<?> modifyDeserializer(
                DeserializationConfig config, BeanDescription bean, JsonDeserializer<?> reader) {
              // Jackson describes an Integer, a Long or a Boolean as its primitive.
              boolean primitive =
                  bean.getType().isPrimitive() && reader.handledType().isPrimitive();
              return primitive ? new ZeroWhenMissing(reader) : reader;
            }
          });
    }
  }

  /// Hash order can differ between JVMs, and a replay must iterate as the first run did.
  private static final class LinkedCollections extends AbstractTypeResolver {
    private static final Map<Class<?>, Class<?>> LINKED =
        Map.of(
            Set.class, LinkedHashSet.class,
            AbstractSet.class, LinkedHashSet.class,
            HashSet.class, LinkedHashSet.class,
            AbstractMap.class, LinkedHashMap.class,
            HashMap.class, LinkedHashMap.class);

    @Override
    public @Nullable JavaType findTypeMapping(DeserializationConfig config, JavaType type) {
      Class<?> linked = LINKED.get(type.getRawClass());
      return linked == null ? null : config.getTypeFactory().constructSpecializedType(type, linked);
    }
  }

  /// A primitive that was added to a record may be missing, though it may not be null.
  @SuppressWarnings("serial")
  private static final class ZeroWhenMissing extends DelegatingDeserializer {
    ZeroWhenMissing(JsonDeserializer<?> primitive) {
      super(primitive);
    }

    @Override
    protected JsonDeserializer<?> newDelegatingInstance(JsonDeserializer<?> primitive) {
      return new ZeroWhenMissing(primitive);
    }

    @Override
    public Object getAbsentValue(DeserializationContext context) {
      return ClassUtil.defaultValue(handledType());
    }
  }
}
