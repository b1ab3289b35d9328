package org.dbos4j.internal.codec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.dbos4j.internal.codec.CodecAssertions.LIMIT;

import module java.base;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import java.lang.reflect.Array;
import java.sql.Time;
import org.dbos4j.SerializationException;
import org.dbos4j.Serializer;
import org.dbos4j.internal.codec.ClassGenerator.GeneratedClass;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// A random value of a random class comes back equal or is rejected. It is never different, and it
/// is rejected only if its class has an annotation or a constructor that can change it.
@SuppressWarnings("JavaUtilDate")
class FidelityPropertyTest {
  private static final long SEED = Long.getLong("fuzz.seed", 1);
  private static final int CLASS_COUNT = Integer.getInteger("fuzz.classes", 100);
  private static final int VALUES_PER_CLASS = 12;

  private final Random random = new Random(SEED);
  private int equalCount;
  private int rejectedCount;

  @Test
  void valueIsEqualOrRejected(@TempDir Path directory) throws Exception {
    List<GeneratedClass> classes = ClassGenerator.generateClasses(random, CLASS_COUNT);
    Codec codec = new Codec(Serializer.json(), LIMIT);
    try (URLClassLoader loader = ClassGenerator.compileClasses(classes, directory)) {
      for (GeneratedClass generated : classes) {
        Class<?> type = loader.loadClass(generated.name());
        Type[] types = {type};
        for (int i = 0; i < VALUES_PER_CLASS; i++) {
          Object value = generateValue(type);
          Object[] arguments = {value};
          verifyCopy(generated, value, () -> codec.roundTrip(value, type).value());
          verifyCopy(generated, value, () -> codec.decode(codec.encodeUntyped(value), type));
          verifyCopy(
              generated,
              value,
              () -> codec.decodeArguments(codec.encodeArguments(arguments, types), types)[0]);
        }
      }
    }
    assertThat(rejectedCount).isPositive().isLessThan(equalCount);
  }

  private void verifyCopy(GeneratedClass generated, Object value, Supplier<Object> copier)
      throws Exception {
    String context = "seed " + SEED + ": " + generated.source();
    try {
      assertThat(describeValue(copier.get())).as(context).isEqualTo(describeValue(value));
      equalCount++;
    } catch (SerializationException e) {
      assertThat(generated.mayBeRejected()).as(() -> context + "\n" + e).isTrue();
      assertThat(e).as(context).hasMessageContaining(generated.name());
      rejectedCount++;
    }
  }

  /// The oracle, which shares no code with the codec: every field, with the class of each scalar.
  private static Object describeValue(Object value) throws Exception {
    List<Object> parts = new ArrayList<>();
    switch (value) {
      case null -> parts.add("null");
      case Optional<?> optional -> parts.add(describeValue(optional.orElse(null)));
      case Date date -> parts.add(date.getClass() + " " + date.getTime());
      case JsonNode tree -> parts.add("tree " + tree);
      case Map<?, ?> map -> {
        for (Map.Entry<?, ?> entry : map.entrySet()) {
          parts.add(Map.entry(describeValue(entry.getKey()), describeValue(entry.getValue())));
        }
      }
      case Collection<?> elements -> {
        parts.add(elements instanceof Set ? "set" : "list");
        for (Object element : elements) {
          parts.add(describeValue(element));
        }
      }
      case Object array when array.getClass().isArray() -> {
        for (int i = 0; i < Array.getLength(array); i++) {
          parts.add(describeValue(Array.get(array, i)));
        }
      }
      case Object scalar when scalar.getClass().getModule().isNamed() ->
          parts.add(scalar.getClass() + " " + scalar);
      default -> {
        parts.add(value.getClass());
        for (Field field : value.getClass().getDeclaredFields()) {
          field.setAccessible(true);
          parts.add(describeValue(field.get(value)));
        }
      }
    }
    return parts;
  }

  private Object generateNullable(Type type) throws Exception {
    boolean isNullable =
        type instanceof ParameterizedType generic
            ? generic.getRawType() != Optional.class
            : !((Class<?>) type).isPrimitive();
    return isNullable && random.nextInt(5) == 0 ? null : generateValue(type);
  }

  private Object generateValue(Type type) throws Exception {
    if (type instanceof ParameterizedType generic) {
      Type[] arguments = generic.getActualTypeArguments();
      return generateContainer((Class<?>) generic.getRawType(), arguments[arguments.length - 1]);
    }
    Class<?> raw = (Class<?>) type;
    if (raw.isArray()) {
      Object array = Array.newInstance(raw.getComponentType(), random.nextInt(3));
      for (int i = 0; i < Array.getLength(array); i++) {
        Array.set(array, i, generateNullable(raw.getComponentType()));
      }
      return array;
    }
    return switch (raw.getSimpleName()) {
      case "String" -> pick("", " a ", "initial", "null", "\"\0\ud800");
      case "byte" -> (byte) random.nextInt();
      case "int" -> pick(0, random.nextInt());
      case "long", "Long" -> pick(0L, 5L, random.nextLong());
      case "double", "Double" -> pick(0.0, -0.0, Double.MIN_VALUE, random.nextDouble());
      case "boolean", "Boolean" -> random.nextBoolean();
      case "BigDecimal" ->
          BigDecimal.valueOf(pick(0L, 100L, random.nextLong()), random.nextInt(-3, 20));
      case "UUID" -> new UUID(random.nextLong(), random.nextLong());
      case "Date" -> new Date(random.nextLong(1L << 42));
      case "Time" -> new Time(random.nextLong(86_400_000));
      case "Instant" -> Instant.ofEpochSecond(random.nextInt(), random.nextInt(1_000_000_000));
      case "DayOfWeek" -> pick(DayOfWeek.values());
      case "JsonNode" ->
          JsonNodeFactory.instance
              .arrayNode()
              .add((BigDecimal) generateValue(BigDecimal.class))
              .add(random.nextDouble());
      case "Object" ->
          random.nextInt(4) == 0
              ? generateContainer(pick(List.class, Map.class), Object.class)
              : generateValue(
                  pick(
                      String.class,
                      int.class,
                      long.class,
                      double.class,
                      BigDecimal.class,
                      UUID.class,
                      Date.class,
                      Instant.class,
                      byte[].class));
      default -> generateObject(raw);
    };
  }

  private Object generateContainer(Class<?> type, Type elementType) throws Exception {
    Map<String, Object> entries = new LinkedHashMap<>();
    for (int i = random.nextInt(3); i > 0; i--) {
      entries.put(pick("a", "", "field0", "@type"), generateNullable(elementType));
    }
    return switch (type.getSimpleName()) {
      case "List" -> new ArrayList<>(entries.values());
      case "Set" -> new LinkedHashSet<>(entries.values());
      case "Optional" -> entries.values().stream().filter(Objects::nonNull).findFirst();
      default -> entries;
    };
  }

  private Object generateObject(Class<?> type) throws Exception {
    Constructor<?> constructor = type.getDeclaredConstructors()[0];
    constructor.setAccessible(true);
    List<Object> arguments = new ArrayList<>();
    for (Type parameter : constructor.getGenericParameterTypes()) {
      arguments.add(generateNullable(parameter));
    }
    Object object = constructor.newInstance(arguments.toArray());
    if (!type.isRecord()) {
      for (Field field : type.getDeclaredFields()) {
        field.setAccessible(true);
        field.set(object, generateNullable(field.getGenericType()));
      }
    }
    return object;
  }

  @SafeVarargs
  private <T> T pick(T... choices) {
    return choices[random.nextInt(choices.length)];
  }
}
