package org.dbos4j.internal.model.request;

import module java.base;

import org.dbos4j.Step;
import org.dbos4j.internal.util.Micros;
import org.dbos4j.internal.util.Preconditions;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/// The retries and the timeout of a step.
///
/// @param maxDelay null for the default, which is never less than `delay`
public record RetryPolicy(
    int maxAttempts,
    Duration delay,
    double backoff,
    @Nullable Duration maxDelay,
    double jitter,
    Predicate<? super Throwable> filter,
    @Nullable Duration timeout) {
  public static final RetryPolicy DEFAULT =
      new RetryPolicy(1, Duration.ofSeconds(1), 2, null, 0, Exception.class::isInstance, null);

  private static final long DEFAULT_MAX_DELAY_MICROS = TimeUnit.HOURS.toMicros(1);

  public RetryPolicy {
    Preconditions.checkAtLeastOne("maxAttempts", maxAttempts);
    Preconditions.checkArgument(backoff >= 1, "backoff", "at least 1", backoff);
    Preconditions.checkArgument(jitter >= 0 && jitter <= 1, "jitter", "between 0 and 1", jitter);
  }

  public static RetryPolicy of(Step step) {
    return new RetryPolicy(
        step.maxAttempts(),
        toDuration("delayMillis", step.delayMillis()),
        step.backoff(),
        step.maxDelayMillis() == -1 ? null : toDuration("maxDelayMillis", step.maxDelayMillis()),
        step.jitter(),
        error -> isInstanceOfAny(error, step.retryOn()) && !isInstanceOfAny(error, step.abortOn()),
        step.timeoutMillis() == 0 ? null : toDuration("timeoutMillis", step.timeoutMillis()));
  }

  public boolean shouldRetry(int attempt, Throwable failure) {
    try {
      return attempt < maxAttempts && filter.test(failure);
    } catch (RuntimeException e) {
      LoggerFactory.getLogger(RetryPolicy.class)
          .warn("The retryIf filter threw, so the step is not retried", e);
      return false;
    }
  }

  public long getDelayMicrosAfter(int attempt) {
    long delayMicros = Micros.of(delay);
    long maxDelayMicros =
        maxDelay == null ? Math.max(DEFAULT_MAX_DELAY_MICROS, delayMicros) : Micros.of(maxDelay);
    double capped = Math.min((double) maxDelayMicros, delayMicros * Math.pow(backoff, attempt - 1));
    return (long) (capped * (1 - jitter * ThreadLocalRandom.current().nextDouble()));
  }

  private static Duration toDuration(String parameter, long millis) {
    Preconditions.checkArgument(millis >= 0, parameter, "zero or positive", millis);
    return Duration.ofMillis(millis);
  }

  private static boolean isInstanceOfAny(Throwable error, Class<? extends Throwable>[] types) {
    return Arrays.stream(types).anyMatch(type -> type.isInstance(error));
  }

  /// Returns a copy with the changes that `edit` makes.
  public RetryPolicy with(Consumer<Draft> edit) {
    Draft d = new Draft();
    edit.accept(d);
    return new RetryPolicy(
        maxAttempts, d.delay, d.backoff, d.maxDelay, d.jitter, d.filter, d.timeout);
  }

  public static RetryPolicy forAttempts(int maxAttempts) {
    return new RetryPolicy(
        maxAttempts, DEFAULT.delay, DEFAULT.backoff, DEFAULT.maxDelay, 0, DEFAULT.filter, null);
  }

  /// The components of a copy, during one call of [#with].
  public final class Draft {
    public Duration delay = delay();
    public double backoff = backoff();
    public @Nullable Duration maxDelay = maxDelay();
    public double jitter = jitter();
    public Predicate<? super Throwable> filter = filter();
    public @Nullable Duration timeout = timeout();
  }
}
