package org.dbos4j.internal.db.admin;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.exc.InvalidNullException;
import com.fasterxml.jackson.databind.exc.UnrecognizedPropertyException;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.stream.Collectors;
import org.dbos4j.DBOSException;
import org.jspecify.annotations.Nullable;

/// Writes and reads the JSON of a [WorkflowExport].
final class ExportJson {
  private static final ObjectMapper MAPPER =
      JsonMapper.builder(
              JsonFactory.builder()
                  // A shell that decodes the output with another code page cannot corrupt ASCII.
                  .enable(JsonWriteFeature.ESCAPE_NON_ASCII)
                  .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
                  .streamReadConstraints(
                      StreamReadConstraints.builder().maxStringLength(Integer.MAX_VALUE).build())
                  .build())
          .defaultSetterInfo(JsonSetter.Value.construct(Nulls.FAIL, Nulls.FAIL))
          .enable(DeserializationFeature.FAIL_ON_NUMBERS_FOR_ENUMS)
          .disable(DeserializationFeature.ACCEPT_FLOAT_AS_INT)
          .build();

  private ExportJson() {}

  static String write(WorkflowExport export) {
    try {
      return MAPPER.writeValueAsString(export);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  /// Jackson reads UTF-8, UTF-16 and UTF-32, with or without a byte order mark.
  static WorkflowExport read(byte[] json) {
    try (JsonParser parser = MAPPER.createParser(json)) {
      JsonNode document = MAPPER.readTree(parser);
      if (document == null) {
        throw createError("it is empty", null);
      }
      if (parser.nextToken() != null) {
        throw createError("more JSON follows" + describe(parser.currentTokenLocation()), null);
      }
      if (document.path("format").asInt() != WorkflowExport.FORMAT) {
        String actual = document.has("format") ? document.get("format").toString() : "missing";
        throw createError("format must be " + WorkflowExport.FORMAT + ", but was " + actual, null);
      }
      return MAPPER.treeToValue(document, WorkflowExport.class);
    } catch (JsonMappingException e) {
      throw createError(describe(e), e);
    } catch (JsonProcessingException e) {
      throw createError(
          "it is not valid JSON" + describe(e.getLocation()) + " (" + e.getOriginalMessage() + ")",
          e);
    } catch (IOException e) {
      throw createError("it is not Unicode text (" + e.getMessage() + ")", e);
    }
  }

  private static String describe(@Nullable JsonLocation location) {
    return location == null
        ? ""
        : " at line " + location.getLineNr() + ", column " + location.getColumnNr();
  }

  private static String describe(JsonMappingException failure) {
    String pointer =
        failure.getPath().stream()
            .map(step -> "/" + (step.getIndex() < 0 ? step.getFieldName() : step.getIndex()))
            .collect(Collectors.joining());
    return switch (failure) {
      case InvalidNullException _ -> pointer + " is missing or null";
      case UnrecognizedPropertyException _ -> pointer + " is an unknown key";
      default -> pointer + " has an invalid value (" + failure.getOriginalMessage() + ")";
    };
  }

  private static DBOSException createError(String problem, @Nullable Exception cause) {
    return new DBOSException(
        "json is not an exported workflow: " + problem + ". Export it again, to a file of its own.",
        cause);
  }
}
