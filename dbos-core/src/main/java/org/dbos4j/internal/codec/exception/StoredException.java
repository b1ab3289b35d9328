package org.dbos4j.internal.codec.exception;

import module java.base;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.databind.util.TokenBuffer;
import org.dbos4j.SerializationException;
import org.dbos4j.internal.codec.json.Json;
import org.jspecify.annotations.Nullable;

/// An exception's stored JSON. The component names are stored and must never change.
///
/// @param message what getMessage gave
/// @param fields the values of its [ExceptionDescriptor]'s parts, unless null
/// @param errors the parts that are exceptions, other than the cause
/// @param causeFields the parts that hold the cause
/// @param stack the frames, and then the [StoredDetails] if there are any
/// @param next an SQLException's next exception
@JsonInclude(JsonInclude.Include.NON_NULL)
public record StoredException(
    String type,
    @Nullable String message,
    @Nullable Map<String, TokenBuffer> fields,
    @Nullable Map<String, StoredException> errors,
    @Nullable List<String> causeFields,
    @Nullable List<String> stack,
    @Nullable StoredException cause,
    @Nullable List<StoredException> suppressed,
    @Nullable StoredException next) {
  private static final Pattern FRAME = Pattern.compile("(.*)\\.([^.]*)\\((.*):(-?\\d{1,9})\\)");

  public static StoredException parse(String stored) {
    if (Json.DEFAULT.read(stored, StoredException.class) instanceof StoredException error
        && error.type() != null) {
      return error;
    }
    throw new SerializationException("The stored exception names no type");
  }

  /// A [SerializationException] to store in place of another exception.
  static StoredException substitute(
      String message, @Nullable List<String> stack, @Nullable StoredException cause) {
    String type = SerializationException.class.getName();
    return new StoredException(type, message, null, null, null, stack, cause, null, null);
  }

  public String describe() {
    return message == null ? String.valueOf(type) : type + ": " + message;
  }

  static String formatFrame(StackTraceElement frame) {
    String file = frame.getFileName() == null ? "" : frame.getFileName();
    return frame.getClassName()
        + "."
        + frame.getMethodName()
        + "("
        + file
        + ":"
        + frame.getLineNumber()
        + ")";
  }

  StackTraceElement[] toStackTrace() {
    return (stack == null ? List.<String>of() : stack)
        .stream()
            .map(frame -> FRAME.matcher(String.valueOf(frame)))
            .filter(Matcher::matches)
            .map(frame ->
                new StackTraceElement(
                    frame.group(1),
                    frame.group(2),
                    frame.group(3).isEmpty() ? null : frame.group(3),
                    Integer.parseInt(frame.group(4))))
            .toArray(StackTraceElement[]::new);
  }
}
