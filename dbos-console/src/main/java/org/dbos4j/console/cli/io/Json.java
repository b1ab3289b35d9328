package org.dbos4j.console.cli.io;

import module java.base;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.ser.std.ToStringSerializer;
import com.fasterxml.jackson.databind.util.RawValue;
import picocli.CommandLine.TypeConversionException;

/// Validates JSON arguments and serializes `--json` output.
public final class Json {
  private static final JsonFactory STRICT_FACTORY =
      JsonFactory.builder()
          .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
          .streamReadConstraints(
              StreamReadConstraints.builder().maxNumberLength(Integer.MAX_VALUE).build())
          .build();

  private static final JsonMapper MAPPER =
      JsonMapper.builder()
          .addModule(
              new SimpleModule()
                  .addSerializer(Instant.class, ToStringSerializer.instance)
                  .addSerializer(Duration.class, ToStringSerializer.instance)
                  .addSerializer(ZoneId.class, ToStringSerializer.instance))
          .build();

  private Json() {}

  /// Validates `text` and passes it through unchanged, so that numbers keep their precision and
  /// scale.
  public static RawValue parseArgument(String text) {
    try (JsonParser parser = STRICT_FACTORY.createParser(text)) {
      if (parser.nextToken() == null) {
        throw createParseError("it is empty");
      }
      parser.skipChildren().finishToken();
      if (parser.nextToken() != null) {
        throw createParseError("more text follows the value");
      }
      return new RawValue(text.strip());
    } catch (JsonProcessingException e) {
      throw createParseError(
          e.getOriginalMessage().replaceFirst("(?s)(: was expecting| \\(start marker).*", ""));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /// Not a picocli converter: picocli reports an invalid element of a list as an unknown argument.
  public static Object[] parseArguments(List<String> texts) {
    try {
      return texts.stream().map(Json::parseArgument).toArray();
    } catch (TypeConversionException e) {
      throw CommandException.ofUsage("Invalid argument: " + e.getMessage());
    }
  }

  private static TypeConversionException createParseError(String reason) {
    return new TypeConversionException(
        "it is not one JSON value (%s). Protect its quotes from the shell, as in '\"text\"' or '{\"a\": 1}'."
            .formatted(reason));
  }

  /// Returns JSON on a single line.
  public static String serialize(Object value) {
    try {
      return MAPPER.writeValueAsString(value);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static ObjectNode toTree(Object value) {
    return MAPPER.valueToTree(value);
  }
}
