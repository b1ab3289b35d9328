package org.dbos4j.internal.codec;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import module java.base;

/// Generates and compiles random records and classes with random Jackson annotations.
final class ClassGenerator {
  /// @param mayBeRejected whether it has an annotation or a constructor that can change a value
  record GeneratedClass(String name, String source, boolean mayBeRejected) {}

  private static final String PREAMBLE =
      """
      import com.fasterxml.jackson.annotation.*;
      import com.fasterxml.jackson.databind.JsonNode;
      import com.fasterxml.jackson.databind.PropertyNamingStrategies;
      import com.fasterxml.jackson.databind.annotation.*;
      import com.fasterxml.jackson.databind.util.StdConverter;
      import java.math.*;
      import java.time.*;
      import java.util.*;
      class Mask extends StdConverter<Object, String> { public String convert(Object o) { return "*"; } }
      class Trim extends StdConverter<String, String> { public String convert(String s) { return s.trim(); } }
      """;
  private static final List<String> SCALAR_TYPES =
      List.of(
          "String",
          "Long",
          "Double",
          "Boolean",
          "BigDecimal",
          "UUID",
          "Date",
          "Instant",
          "java.sql.Time",
          "DayOfWeek",
          "byte[]",
          "Object");
  private static final List<String> CONTAINER_TYPES =
      List.of("%s", "%s", "%s", "List<%s>", "Set<%s>", "Map<String, %s>", "Optional<%s>", "%s[]");
  private static final List<String> CLASS_ANNOTATIONS =
      List.of(
          "@JsonInclude(JsonInclude.Include.NON_DEFAULT)",
          "@JsonIgnoreProperties(value = \"field0\", allowGetters = true)",
          "@JsonIncludeProperties(\"field1\")",
          "@JsonIgnoreType",
          "@JsonAutoDetect(fieldVisibility = JsonAutoDetect.Visibility.NONE)",
          "@JsonFilter(\"filter\")",
          "@JsonNaming(PropertyNamingStrategies.UpperCamelCaseStrategy.class)",
          "@JsonPropertyOrder(alphabetic = true)",
          "@JsonSerialize(converter = Mask.class)");
  private static final List<String> FIELD_ANNOTATIONS =
      List.of(
          "@JsonProperty(access = JsonProperty.Access.READ_ONLY)",
          "@JsonProperty(access = JsonProperty.Access.WRITE_ONLY)",
          "@JsonProperty(\"renamed_#\")",
          "@JsonInclude(JsonInclude.Include.NON_EMPTY)",
          "@JsonInclude(value = JsonInclude.Include.NON_NULL, content = JsonInclude.Include.NON_NULL)",
          "@JsonFormat(pattern = \"yyyy\")",
          "@JsonFormat(shape = JsonFormat.Shape.STRING)",
          "@JsonFormat(shape = JsonFormat.Shape.NUMBER)",
          "@JsonFormat(with = JsonFormat.Feature.WRITE_SINGLE_ELEM_ARRAYS_UNWRAPPED)",
          "@JsonView(String.class)",
          "@JsonIgnoreProperties({\"field0\", \"a\"})",
          "@JsonRawValue",
          "@JsonMerge",
          "@JsonSerialize(converter = Mask.class)");
  private static final List<String> CHANGING_ANNOTATIONS =
      List.of(
          "@JsonSetter(nulls = Nulls.AS_EMPTY)",
          "@JsonSetter(nulls = Nulls.SKIP, contentNulls = Nulls.SKIP)",
          "@JsonUnwrapped",
          "@JsonValue");

  private final Random random;
  private final List<GeneratedClass> classes = new ArrayList<>();
  private boolean mayBeRejected;

  private ClassGenerator(Random random) {
    this.random = random;
  }

  static List<GeneratedClass> generateClasses(Random random, int count) {
    ClassGenerator generator = new ClassGenerator(random);
    for (int i = 0; i < count; i++) {
      generator.classes.add(generator.generateClass("Generated" + i));
    }
    return generator.classes;
  }

  static URLClassLoader compileClasses(List<GeneratedClass> classes, Path directory)
      throws IOException {
    Path source = directory.resolve("Generated.java");
    Files.writeString(
        source, PREAMBLE + classes.stream().map(GeneratedClass::source).collect(joining("\n")));
    String classPath = System.getProperty("java.class.path");
    assertThat(
            ToolProvider.findFirst("javac")
                .orElseThrow()
                .run(System.out, System.err, "-proc:none", "-cp", classPath, source.toString()))
        .isZero();
    return new URLClassLoader(
        new URL[] {directory.toUri().toURL()}, ClassGenerator.class.getClassLoader());
  }

  private GeneratedClass generateClass(String name) {
    mayBeRejected = false;
    boolean isRecord = random.nextBoolean();
    List<String> fields = new ArrayList<>();
    StringBuilder methods = new StringBuilder();
    for (int i = 0, count = 1 + random.nextInt(4); i < count; i++) {
      String type = generateType();
      String field = "field" + i;
      String annotation = generateFieldAnnotation(type).replace("#", field);
      boolean isString = type.equals("String");
      if (isRecord) {
        fields.add("%s %s %s".formatted(annotation, type, field));
        if (isString && methods.isEmpty() && random.nextBoolean()) {
          mayBeRejected = true;
          methods.append("%s { %s += \"!\"; }".formatted(name, field));
        }
        continue;
      }
      String initializer = isString ? " = \"initial\"" : "";
      boolean isOnGetter = random.nextInt(3) == 0;
      fields.add(
          "%s private %s %s%s;".formatted(isOnGetter ? "" : annotation, type, field, initializer));
      methods.append(
          "%s public %s getField%s() { return %s; }%n"
              .formatted(
                  isOnGetter ? annotation : pick(List.of("", "@JsonIgnore")), type, i, field));
    }
    String annotation = random.nextBoolean() ? pick(CLASS_ANNOTATIONS) : "";
    String source =
        isRecord
            ? "%s record %s(%s) { %s }"
                .formatted(annotation, name, String.join(", ", fields), methods)
            : "%s class %s { %s %s }"
                .formatted(annotation, name, String.join(" ", fields), methods);
    return new GeneratedClass(name, source, mayBeRejected);
  }

  private String generateType() {
    return switch (random.nextInt(8)) {
      case 0 -> pick(List.of("long", "int", "double", "boolean", "JsonNode"));
      case 1 -> "String";
      case 2 -> {
        if (classes.isEmpty()) {
          yield "String";
        }
        GeneratedClass nested = pick(classes);
        mayBeRejected |= nested.mayBeRejected;
        yield pick(CONTAINER_TYPES).formatted(nested.name);
      }
      default -> {
        String type = pick(CONTAINER_TYPES).formatted(pick(SCALAR_TYPES));
        // Jackson reads all empty byte arrays as one instance, which a set holds only once.
        mayBeRejected |= type.equals("Set<byte[]>") || type.equals("Set<Object>");
        yield type;
      }
    };
  }

  private String generateFieldAnnotation(String type) {
    if (random.nextInt(10) == 0) {
      mayBeRejected = true;
      return type.equals("String") && random.nextBoolean()
          ? "@JsonDeserialize(converter = Trim.class)"
          : pick(CHANGING_ANNOTATIONS);
    }
    return random.nextInt(4) == 0 ? "" : pick(FIELD_ANNOTATIONS);
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
