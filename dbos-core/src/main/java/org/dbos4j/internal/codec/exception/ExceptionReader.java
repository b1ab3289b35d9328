package org.dbos4j.internal.codec.exception;

import static java.util.Objects.requireNonNullElse;

import module java.base;

import com.fasterxml.jackson.databind.util.TokenBuffer;
import java.sql.SQLException;
import org.dbos4j.SerializationException;
import org.dbos4j.internal.codec.json.Json;
import org.dbos4j.internal.codec.json.SerializationErrors;
import org.jspecify.annotations.Nullable;

/// Rebuilds a stored exception. The only classes that stored text can have it initialize or
/// instantiate are Throwables and the declared types of their fields.
public final class ExceptionReader {
  interface ClassFinder {
    Class<?> find(String name) throws ClassNotFoundException;
  }

  private final Json json;
  private final ClassFinder classes;
  private final boolean exact;

  ExceptionReader(Json json, ClassFinder classes, boolean exact) {
    this.json = json;
    this.classes = classes;
    this.exact = exact;
  }

  /// Throws if any exception in the chain cannot be rebuilt.
  public static ExceptionReader exact(Json json, ClassLoader loader) {
    return new ExceptionReader(json, name -> load(name, loader), true);
  }

  /// Substitutes a [SerializationException] for each exception that cannot be rebuilt.
  public static ExceptionReader lenient(Json json, ClassLoader loader) {
    return new ExceptionReader(json, name -> load(name, loader), false);
  }

  public Throwable read(StoredException stored) {
    Throwable cause = stored.cause() == null ? null : read(stored.cause());
    try {
      return rebuild(stored, cause);
    } catch (ReflectiveOperationException | RuntimeException | LinkageError e) {
      String reason =
          e instanceof ClassNotFoundException
              ? "its class is not on the class path"
              : SerializationErrors.getReason(e);
      SerializationException failure =
          new SerializationException(
              "Cannot rebuild the stored exception (%s): %s"
                  .formatted(SerializationErrors.abbreviate(stored.describe()), reason),
              cause);
      if (exact) {
        throw failure;
      }
      failure.setStackTrace(stored.toStackTrace());
      return failure;
    }
  }

  private Throwable rebuild(StoredException stored, @Nullable Throwable cause)
      throws ReflectiveOperationException {
    Class<?> type = classes.find(stored.type());
    if (!Throwable.class.isAssignableFrom(type)) {
      throw new SerializationException("its class is not an exception");
    }
    ExceptionDescriptor descriptor = ExceptionDescriptor.of(type);
    Map<String, @Nullable Object> values = readValues(stored, descriptor, cause);
    StoredDetails details = StoredDetails.parse(stored.stack());
    SnapshotReader snapshots = new SnapshotReader(json, classes, this::read, cause);
    for (Map.Entry<String, Snapshot> field : details.fields().entrySet()) {
      // A private field of the JDK or of a library may have been removed by an upgrade.
      ExceptionDescriptor.Part part = descriptor.findPart(field.getKey());
      if (part != null) {
        values.put(part.name(), snapshots.read(field.getValue(), part.type()));
      }
    }
    Throwable error =
        details.overridden()
            ? descriptor.createOverriding(values, stored.message(), cause)
            : descriptor.create(values);
    if (cause != null && ExceptionDescriptor.getCause(error) == null) {
      ExceptionDescriptor.setCause(error, cause);
    }
    error.setStackTrace(stored.toStackTrace());
    for (StoredException suppressed :
        requireNonNullElse(stored.suppressed(), List.<StoredException>of())) {
      error.addSuppressed(read(suppressed));
    }
    if (stored.next() != null
        && error instanceof SQLException sql
        && read(stored.next()) instanceof SQLException next) {
      sql.setNextException(next);
    }
    return error;
  }

  private Map<String, @Nullable Object> readValues(
      StoredException stored, ExceptionDescriptor descriptor, @Nullable Throwable cause) {
    Map<String, @Nullable Object> values = new HashMap<>();
    values.put(ExceptionDescriptor.MESSAGE, stored.message());
    if (stored.fields() != null) {
      stored
          .fields()
          .forEach((name, value) -> values.put(name, readField(descriptor.getPart(name), value)));
    }
    if (stored.errors() != null) {
      stored
          .errors()
          .forEach((name, error) -> values.put(descriptor.getPart(name).name(), read(error)));
    }
    if (stored.causeFields() != null) {
      stored.causeFields().forEach(name -> values.put(descriptor.getPart(name).name(), cause));
    }
    return values;
  }

  private @Nullable Object readField(ExceptionDescriptor.Part part, @Nullable TokenBuffer value) {
    if (value == null) {
      return null;
    }
    try {
      return json.read(Json.DEFAULT.writeAfter("", value, Integer.MAX_VALUE), part.type());
    } catch (SerializationException e) {
      throw new SerializationException("field " + part.name() + ": " + e.getMessage());
    }
  }

  private static Class<?> load(String name, ClassLoader loader) throws ClassNotFoundException {
    return name.equals(SerializationException.class.getName())
        ? SerializationException.class
        : Class.forName(name, false, loader);
  }
}
