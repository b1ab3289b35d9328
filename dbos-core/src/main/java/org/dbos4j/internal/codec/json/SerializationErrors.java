package org.dbos4j.internal.codec.json;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.databind.JsonMappingException;
import java.lang.reflect.Type;
import java.util.Arrays;
import org.dbos4j.SerializationException;
import org.jspecify.annotations.Nullable;

/// Creates the exceptions of the codec.
public final class SerializationErrors {
  private static final int MAX_QUOTED = 1_000;
  private static final int MAX_PATH = 8;

  private SerializationErrors() {}

  public static SerializationException cannotStore(String subject, Throwable cause) {
    return createError("Cannot store " + subject, cause);
  }

  public static SerializationException cannotRead(String subject, Throwable cause) {
    return createError("Cannot read the stored value as " + subject, cause);
  }

  public static SerializationException wrongArgumentCount(int found, Type[] types) {
    return new SerializationException(
        "Expected %s arguments (%s) but found %s"
            .formatted(
                types.length,
                Arrays.stream(types).map(Type::getTypeName).collect(joining(", ")),
                found));
  }

  public static String abbreviate(String text) {
    return text.length() <= MAX_QUOTED ? text : text.substring(0, MAX_QUOTED) + "...";
  }

  public static String getReason(Throwable failure) {
    Throwable cause = failure;
    while (cause instanceof JsonMappingException && isInformative(cause.getCause())) {
      cause = requireNonNull(cause.getCause());
    }
    if (cause instanceof StackOverflowError || cause instanceof StreamConstraintsException) {
      return "it holds a cycle, or is nested more than " + Mappers.MAX_DEPTH + " deep";
    }
    if (cause instanceof JsonProcessingException jackson) {
      return abbreviate(String.valueOf(jackson.getOriginalMessage()));
    }
    return abbreviate(
        cause instanceof SerializationException ? "" + cause.getMessage() : cause.toString());
  }

  private static boolean isInformative(@Nullable Throwable cause) {
    return cause instanceof SerializationException
        || cause instanceof JsonProcessingException
        || cause instanceof StackOverflowError;
  }

  private static SerializationException createError(String action, Throwable cause) {
    // Jackson's exceptions hold classes and parsers, so they could not be stored as a cause.
    Throwable kept = cause;
    while (isInformative(kept)) {
      kept = requireNonNull(kept).getCause();
    }
    return new SerializationException(action + formatPath(cause) + ": " + getReason(cause), kept);
  }

  private static String formatPath(Throwable cause) {
    if (!(cause instanceof JsonMappingException jackson) || jackson.getPath().isEmpty()) {
      return "";
    }
    return jackson.getPath().stream()
        .limit(MAX_PATH)
        .map(at -> at.getFieldName() != null ? "." + at.getFieldName() : "[" + at.getIndex() + "]")
        .map(SerializationErrors::abbreviate)
        .collect(joining("", " (at $", ")"));
  }
}
