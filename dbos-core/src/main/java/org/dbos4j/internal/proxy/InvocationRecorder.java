package org.dbos4j.internal.proxy;

import static java.util.Map.entry;

import module java.base;

import org.dbos4j.DBOSException;
import org.jspecify.annotations.Nullable;

/// Records the workflow call that a lambda such as `() -> crawler.crawl(urls)` makes, without
/// running the workflow. The call returns a placeholder, which the lambda must return unchanged.
public final class InvocationRecorder {
  private static final ThreadLocal<@Nullable InvocationRecorder> CURRENT = new ThreadLocal<>();
  private static final Map<Type, Object> PLACEHOLDERS = createPlaceholders();
  private static final String USAGE_HINT = " Write it as () -> object.workflow(arguments).";

  /// The user's lambda.
  public interface Lambda {
    @Nullable Object call() throws Exception;
  }

  /// What was passed to [#record].
  @SuppressWarnings("ArrayRecordComponent") // It is passed on unchanged, and never compared.
  public record RecordedCall(Object target, @Nullable Object[] args) {}

  private @Nullable RecordedCall call;
  private @Nullable DurableMethod workflow;
  private @Nullable Object placeholder;
  private @Nullable DBOSException rejection;

  private InvocationRecorder() {}

  /// Runs the lambda and returns its one workflow call. An unchecked exception that it throws
  /// before that call passes through.
  ///
  /// @throws DBOSException if the lambda does anything but make one workflow call and, where
  ///   `returnsValue`, return its value
  public static RecordedCall capture(Lambda lambda, boolean returnsValue) {
    InvocationRecorder recorder = new InvocationRecorder();
    InvocationRecorder outer = CURRENT.get();
    CURRENT.set(recorder);
    Object returned;
    try {
      returned = lambda.call();
    } catch (Exception e) {
      throw recorder.translateException(e);
    } finally {
      CURRENT.set(outer);
    }
    return recorder.finish(returned, returnsValue);
  }

  /// The recorder that is active on this thread, if any.
  public static @Nullable InvocationRecorder getCurrent() {
    return CURRENT.get();
  }

  /// Records a call instead of running it, and returns the placeholder for the lambda.
  ///
  /// @throws DBOSException for a step, or for a second workflow
  public @Nullable Object record(Object target, DurableMethod method, @Nullable Object[] args) {
    if (method.getWorkflow() == null) {
      throw reject(
          "The lambda calls %s, but only a workflow can be started or enqueued. If the step computes an argument, call it before the lambda."
              .formatted(method));
    } else if (call != null) {
      throw reject(
          "The lambda makes more than one workflow call: %s, then %s. Give each a lambda of its own, or call both from one workflow."
              .formatted(workflow, method));
    }
    call = new RecordedCall(target, args);
    workflow = method;
    placeholder = PLACEHOLDERS.get(method.getReturnType());
    return placeholder;
  }

  /// Remembers the error, because the lambda may catch it.
  private DBOSException reject(String problem) {
    rejection = new DBOSException(problem + USAGE_HINT);
    return rejection;
  }

  private RecordedCall finish(@Nullable Object returned, boolean returnsValue) {
    if (rejection != null) {
      throw rejection;
    } else if (call == null) {
      throw new DBOSException(
          "The lambda made no workflow call. It must call a @Workflow method, on its own thread, of"
              + " an object that came from dbos.register(...): on one made with `new` the method"
              + " runs as a plain call."
              + USAGE_HINT);
    } else if (returnsValue && !Objects.equals(returned, placeholder)) {
      throw createModifiedResultError(null);
    }
    return call;
  }

  private RuntimeException translateException(Exception thrown) {
    if (thrown instanceof InterruptedException) {
      Thread.currentThread().interrupt();
    }
    if (rejection != null) {
      return rejection;
    } else if (call != null) {
      return createModifiedResultError(thrown);
    } else if (thrown instanceof RuntimeException unchecked) {
      return unchecked;
    }
    return new DBOSException("The lambda threw " + thrown + " before any workflow call.", thrown);
  }

  private DBOSException createModifiedResultError(@Nullable Exception cause) {
    return new DBOSException(
        "The lambda must return the value of %s unchanged, since the workflow has not run yet.%s Then read the result from the handle."
            .formatted(workflow, USAGE_HINT),
        cause);
  }

  /// Values that arithmetic, rounding, trimming or a change of case is unlikely to preserve.
  private static Map<Type, Object> createPlaceholders() {
    Map<Class<?>, Object> primitives =
        Map.ofEntries(
            entry(boolean.class, true),
            entry(char.class, '\u01c5'), // Title case: neither upper nor lower.
            entry(byte.class, (byte) -113),
            entry(short.class, (short) -31_111),
            entry(int.class, -1_987_654_321),
            entry(long.class, -8_987_654_321_987_654_321L),
            entry(float.class, -12_345.677f),
            entry(double.class, -1_234_567.891_234_5));
    Map<Type, Object> all = new HashMap<>(primitives);
    primitives.values().forEach(value -> all.put(value.getClass(), value));
    all.put(String.class, " <The result of a workflow that has not run yet> ");
    return all;
  }
}
