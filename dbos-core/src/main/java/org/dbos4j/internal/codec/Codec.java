package org.dbos4j.internal.codec;

import java.lang.reflect.Type;
import java.util.Arrays;
import org.dbos4j.SerializationException;
import org.dbos4j.Serializer;
import org.dbos4j.internal.codec.exception.ExceptionReader;
import org.dbos4j.internal.codec.exception.ExceptionWriter;
import org.dbos4j.internal.codec.exception.StoredException;
import org.dbos4j.internal.codec.json.Classes;
import org.dbos4j.internal.codec.json.Format;
import org.dbos4j.internal.codec.json.Json;
import org.dbos4j.internal.codec.json.RuntimeType;
import org.dbos4j.internal.codec.json.Scalars;
import org.dbos4j.internal.codec.json.SerializationErrors;
import org.jspecify.annotations.Nullable;

/// Converts values and exceptions to and from the text of one column. JSON is stored as it is, and
/// the output of any other serializer under that serializer's name. The class is thread-safe, and
/// every failure is a [SerializationException].
public final class Codec {
  /// A value's stored text, and the copy that reading it gives.
  public record Value(@Nullable String text, @Nullable Object value) {}

  private static final Value NOTHING = new Value(null, null);
  private static final Object[] NO_ARGUMENTS = {};

  private final Json json;
  private final Format format;
  private final ExceptionWriter exceptionWriter;
  private final int maxValueBytes;

  /// Whether [Scalars] may be used. A user's Jackson module may change how even a String is
  /// written.
  private final boolean useScalarFastPath;

  public Codec(Serializer serializer, int maxValueBytes) {
    this.json = serializer instanceof Json configured ? configured : Json.DEFAULT;
    this.format = serializer instanceof Json ? json : new CustomFormat(serializer);
    this.exceptionWriter = new ExceptionWriter(json, maxValueBytes);
    this.maxValueBytes = maxValueBytes;
    this.useScalarFastPath = serializer == Json.DEFAULT && maxValueBytes >= Scalars.MAX_BYTES;
  }

  /// The text to store, which is null for null and for void.
  public @Nullable String encode(@Nullable Object value, Type type) {
    if (value == null || isVoid(type)) {
      return null;
    }
    String text = useScalarFastPath ? Scalars.write(value, type) : null;
    return text != null ? text : format.write(value, type, maxValueBytes);
  }

  /// Reads stored text as the declared type. Null is an empty Optional, and no primitive.
  public @Nullable Object decode(@Nullable String stored, Type type) {
    if (isVoid(type)) {
      return null;
    }
    if (type instanceof DiscardedResult discarded) {
      throw discarded.createError();
    }
    if (stored == null) {
      return Classes.getNullValue(type);
    }
    Object value = useScalarFastPath ? Scalars.read(stored, type) : null;
    return value != null ? value : selectFormat(stored).read(stored, type);
  }

  /// Encodes a value and reads it back, so that the first run sees what a replay will.
  public Value roundTrip(@Nullable Object value, Type type) {
    if (isVoid(type)) {
      return NOTHING;
    }
    String text = useScalarFastPath ? Scalars.write(value, type) : null;
    if (text != null) {
      return new Value(text, value);
    }
    if (value == null) {
      return new Value(null, Classes.getNullValue(type));
    }
    Format.RoundTrip stored = format.roundTrip(value, type, maxValueBytes);
    return new Value(stored.text(), stored.copy());
  }

  /// Encodes a call's arguments, and verifies that they can be read back.
  public String encodeArguments(@Nullable Object[] args, Type[] types) {
    if (args.length != types.length) {
      throw SerializationErrors.wrongArgumentCount(args.length, types);
    }
    String text =
        args.length == 0 ? "[]" : useScalarFastPath ? Scalars.writeAll(args, types) : null;
    if (text == null) {
      text = format.writeAll(args, types, maxValueBytes);
      format.verifyAll(args, text, types);
    }
    return text;
  }

  /// Encodes arguments by their classes, for a caller that does not have the method.
  public String encodeUntypedArguments(@Nullable Object[] args) {
    Type[] types = new Type[args.length];
    Arrays.fill(types, RuntimeType.class);
    String text =
        args.length == 0 ? "[]" : useScalarFastPath ? Scalars.writeAll(args, types) : null;
    return text != null ? text : format.writeAll(args, types, maxValueBytes);
  }

  /// Encodes a value by its class, for a receiver that will name the type.
  public String encodeUntyped(@Nullable Object value) {
    String text = encode(value, RuntimeType.class);
    return text != null ? text : "null";
  }

  /// Reads a call's arguments, of which there must be one for each type.
  public @Nullable Object[] decodeArguments(String stored, Type[] types) {
    if (types.length == 0 && stored.equals("[]")) {
      return NO_ARGUMENTS;
    }
    Object[] args = useScalarFastPath ? Scalars.readAll(stored, types) : null;
    if (args != null) {
      return args;
    }
    return selectFormat(stored).readAll(stored, types);
  }

  /// Encodes an exception as JSON, whatever the serializer. It never throws: a field that cannot be
  /// stored is dropped.
  public String encodeError(Throwable error) {
    return exceptionWriter.write(error);
  }

  /// Never throws: a [SerializationException] replaces what cannot be rebuilt.
  public Throwable decodeError(String stored, ClassLoader loader) {
    try {
      return ExceptionReader.lenient(json, loader).read(StoredException.parse(stored));
    } catch (SerializationException e) {
      return e;
    }
  }

  /// As [#decodeError], but throws if the exception or any that it holds cannot be rebuilt.
  public Throwable decodeErrorExactly(String stored, ClassLoader loader) {
    return ExceptionReader.exact(json, loader).read(StoredException.parse(stored));
  }

  /// Gives `com.x.Foo: message` without loading the class. Never throws.
  public static String describeError(String stored) {
    try {
      return StoredException.parse(stored).describe();
    } catch (SerializationException e) {
      return SerializationErrors.abbreviate(stored);
    }
  }

  private Format selectFormat(String stored) {
    if (!stored.startsWith("@")) {
      return json;
    }
    if (format instanceof CustomFormat custom && custom.isFormatOf(stored)) {
      return custom;
    }
    throw CustomFormat.createNotConfiguredError(stored);
  }

  static boolean isVoid(Type type) {
    return type == void.class || type == Void.class;
  }

  /// Prepends a value to a stored argument list, without decoding the list.
  public String prependArgument(Object first, String stored) {
    Object[] single = {first};
    if (stored.equals("[]")) {
      return encodeUntypedArguments(single);
    }
    String head =
        selectFormat(stored).writeAll(single, new Type[] {RuntimeType.class}, maxValueBytes);
    return head.substring(0, head.length() - 1) + "," + stored.substring(stored.indexOf('[') + 1);
  }
}
