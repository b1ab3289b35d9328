package org.dbos4j.internal.codec.exception;

import static org.dbos4j.internal.codec.exception.ExceptionDescriptor.MESSAGE;

import module java.base;

import com.fasterxml.jackson.databind.util.TokenBuffer;
import java.sql.SQLException;
import org.dbos4j.SerializationException;
import org.dbos4j.internal.codec.json.Json;
import org.dbos4j.internal.codec.json.SerializationErrors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Stores an exception and those that it references. It rebuilds each one, to verify that the copy
/// has the message and the cause of the original.
public final class ExceptionWriter {
  private static final Logger LOG = LoggerFactory.getLogger(ExceptionWriter.class);

  private static final int MAX_EXCEPTIONS = 64;
  private static final int MAX_FRAMES = 64;

  /// The smallest limit for one message or field. It is enough for any number.
  private static final int MIN_PART_BYTES = 128;

  private static final ClassValue<AtomicBoolean> OMISSIONS_LOGGED =
      new ClassValue<>() {
        @Override
        protected AtomicBoolean computeValue(Class<?> type) {
          return new AtomicBoolean();
        }
      };

  private final Json json;
  private final int maxBytes;

  public ExceptionWriter(Json json, int maxBytes) {
    this.json = json;
    this.maxBytes = maxBytes;
  }

  /// While the text exceeds `maxBytes`, lowers the limit for each message, field and stack trace.
  public String write(Throwable error) {
    for (int partBytes = maxBytes; ; partBytes /= 4) {
      boolean isLastAttempt = partBytes <= MIN_PART_BYTES;
      int totalBytes = isLastAttempt ? Integer.MAX_VALUE : maxBytes;
      try {
        Traversal traversal = new Traversal(Math.max(partBytes, MIN_PART_BYTES), totalBytes);
        return Json.DEFAULT.writeAfter("", traversal.capture(error), totalBytes);
      } catch (RuntimeException | LinkageError | StackOverflowError e) {
        if (isLastAttempt) {
          return Json.DEFAULT.writeAfter("", createSubstitute(error, e, null, null), totalBytes);
        }
      }
    }
  }

  private static StoredException createSubstitute(
      Throwable error,
      Throwable reason,
      @Nullable List<String> frames,
      @Nullable StoredException cause) {
    String message = ExceptionDescriptor.getMessage(error);
    return StoredException.substitute(
        "Cannot store the exception (%s%s): %s"
            .formatted(
                error.getClass().getName(),
                message == null ? "" : ": " + SerializationErrors.abbreviate(message),
                SerializationErrors.getReason(reason)),
        frames,
        cause);
  }

  private static void logOmissions(Class<?> type, List<String> omissions) {
    if (!omissions.isEmpty() && !OMISSIONS_LOGGED.get(type).getAndSet(true)) {
      LOG.warn(
          "{} is stored without these fields, which a workflow sees as null or redacted: {}."
              + " If a workflow needs one, read it in the step. This is logged once for each class.",
          type.getName(),
          String.join(", ", new LinkedHashSet<>(omissions)));
    }
  }

  private static <T> @Nullable List<T> nullIfEmpty(List<T> list) {
    return list.isEmpty() ? null : list;
  }

  private static <T> @Nullable Map<String, T> nullIfEmpty(Map<String, T> map) {
    return map.isEmpty() ? null : map;
  }

  /// One traversal of an exception. It breaks cycles, and ends after [#MAX_EXCEPTIONS].
  private final class Traversal implements SnapshotWriter.Context {
    private final Set<Throwable> path = Collections.newSetFromMap(new IdentityHashMap<>());
    private final Map<String, Class<?>> classes = new HashMap<>();
    private final ExceptionReader.ClassFinder classFinder =
        name -> classes.getOrDefault(name, SerializationException.class);
    private final ExceptionReader verifier = new ExceptionReader(json, classFinder, true);
    private final int partBytes;
    private final int totalBytes;
    private int count;

    Traversal(int partBytes, int totalBytes) {
      this.partBytes = partBytes;
      this.totalBytes = totalBytes;
    }

    StoredException capture(Throwable error) {
      count++;
      path.add(error);
      try {
        return new Capture(error).selectRepresentation();
      } finally {
        path.remove(error);
      }
    }

    @Override
    public @Nullable StoredException captureLinked(@Nullable Throwable error) {
      return error == null || path.contains(error) || count >= MAX_EXCEPTIONS
          ? null
          : capture(error);
    }

    @Override
    public void registerClass(Class<?> type) {
      classes.put(type.getName(), type);
    }

    private @Nullable String truncate(@Nullable String text) {
      return text == null ? null : SnapshotWriter.truncate(text, partBytes);
    }

    /// The stored parts of one exception.
    private final class Capture {
      private final Throwable error;
      private final Class<?> type;
      private final @Nullable String message;
      private final List<String> frames;
      private final @Nullable StoredException cause;
      private final List<StoredException> suppressed;
      private final @Nullable StoredException next;
      private final Map<String, TokenBuffer> fields = new LinkedHashMap<>();
      private final Map<String, StoredException> errors = new LinkedHashMap<>();
      private final Set<String> causeFields = new LinkedHashSet<>();
      private final Map<String, Snapshot> snapshots = new LinkedHashMap<>();
      private @Nullable String detailMessage;

      Capture(Throwable error) {
        this.error = error;
        type = OverridingSubclass.getOriginalClass(error);
        registerClass(type);
        // The message is read before the fields, because getMessage may cache its parts in them.
        message = truncate(ExceptionDescriptor.getMessage(error));
        detailMessage = message;
        frames =
            Arrays.stream(error.getStackTrace())
                .limit(Math.min(MAX_FRAMES, partBytes / MIN_PART_BYTES))
                .map(StoredException::formatFrame)
                .toList();
        cause = captureLinked(ExceptionDescriptor.getCause(error));
        logOmissions(type, captureParts(false));
        suppressed =
            Arrays.stream(error.getSuppressed())
                .map(Traversal.this::captureLinked)
                .filter(Objects::nonNull)
                .toList();
        next = error instanceof SQLException sql ? captureLinked(sql.getNextException()) : null;
      }

      /// Returns the first representation whose copy has the original's message and cause. The
      /// second keeps the identity of constants inside values, on which a message may depend.
      StoredException selectRepresentation() {
        StoredException stored = findFaithfulRepresentation();
        if (stored != null) {
          return stored;
        }
        StoredException overridden = toStoredException(message, true);
        var _ = captureParts(true);
        stored = findFaithfulRepresentation();
        if (stored != null) {
          return stored;
        }
        try {
          var _ = verifier.read(overridden);
          return overridden;
        } catch (SerializationException e) {
          return createSubstitute(error, e, frames, cause);
        }
      }

      /// An overriding `getMessage` may add to the detail message, or may do so only if a dropped
      /// field is set. One that leaves out some of the detail message may be masking a secret.
      private @Nullable StoredException findFaithfulRepresentation() {
        boolean preferDetail =
            message != null && detailMessage != null && message.contains(detailMessage);
        return (preferDetail
                ? Stream.of(detailMessage, message)
                : Stream.of(message, detailMessage))
            .map(detail -> toStoredException(detail, false))
            .filter(this::isFaithful)
            .findFirst()
            .orElse(null);
      }

      private boolean isFaithful(StoredException stored) {
        try {
          Throwable copy = verifier.read(stored);
          return Objects.equals(copy.getMessage(), message)
              && (cause == null || copy.getCause() != null);
        } catch (RuntimeException | LinkageError | StackOverflowError _) {
          return false;
        }
      }

      /// Returns the omissions.
      private List<String> captureParts(boolean preferMembers) {
        Throwable liveCause = ExceptionDescriptor.getCause(error);
        SnapshotWriter writer =
            new SnapshotWriter(
                new SnapshotReader(json, classFinder, verifier::read, liveCause),
                partBytes,
                preferMembers,
                Traversal.this);
        for (ExceptionDescriptor.Part part : ExceptionDescriptor.of(type).getParts()) {
          Object value = readPart(part);
          if (part.name().equals(MESSAGE)) {
            detailMessage = truncate((String) value);
          } else if (value != null) {
            capturePart(part, value, writer);
          }
        }
        return writer.getOmissions();
      }

      /// Uses the keys of [StoredException] for every part that release 0.1.0 can read.
      private void capturePart(ExceptionDescriptor.Part part, Object value, SnapshotWriter writer) {
        Snapshot snapshot =
            part.setter() == null
                ? writer.captureArgument(part.name(), value, part.type())
                : writer.capture(part.name(), value, part.type());
        if (snapshot == null || snapshot.kind() == Snapshot.Kind.NULL) {
          return;
        }
        if (part.closed()) {
          snapshots.put(part.name(), snapshot);
        } else if (snapshot.value() != null) {
          fields.put(part.name(), snapshot.value());
        } else if (snapshot.exception() != null) {
          errors.put(part.name(), snapshot.exception());
        } else if (snapshot.kind() == Snapshot.Kind.CAUSE) {
          causeFields.add(part.name());
        } else {
          snapshots.put(part.name(), snapshot);
          if (snapshot.kind() == Snapshot.Kind.CONSTANT) {
            fields.compute(
                part.name(), (name, _) -> writer.captureOrdinaryValue(name, value, part.type()));
          }
        }
      }

      private @Nullable Object readPart(ExceptionDescriptor.Part part) {
        try {
          return part.getter().get(error);
        } catch (Throwable e) {
          throw new SerializationException("field " + part.name() + ": " + e);
        }
      }

      private StoredException toStoredException(@Nullable String detail, boolean overridden) {
        Map<String, TokenBuffer> values = new LinkedHashMap<>(fields);
        if (!Objects.equals(detail, message)) {
          String text = detail == null ? "null" : json.write(detail, String.class, totalBytes);
          values.put(MESSAGE, Json.DEFAULT.tokens(text));
        }
        return new StoredException(
            type.getName(),
            message,
            nullIfEmpty(values),
            nullIfEmpty(new LinkedHashMap<>(errors)),
            nullIfEmpty(List.copyOf(causeFields)),
            new StoredDetails(snapshots, overridden).appendTo(frames, totalBytes),
            cause,
            nullIfEmpty(suppressed),
            next);
      }
    }
  }
}
