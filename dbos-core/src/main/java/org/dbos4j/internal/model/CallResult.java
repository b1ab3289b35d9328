package org.dbos4j.internal.model;

import org.jspecify.annotations.Nullable;

/// The result of a durable call.
///
/// @param value the encoded value or exception, or the reason for a halt

public record CallResult(CallStatus status, @Nullable String value) {
  public static final CallResult VOID = success(null);
  public static final CallResult EXPIRED = new CallResult(CallStatus.EXPIRED, null);
  public static final CallResult DELETED = new CallResult(CallStatus.DELETED, null);

  public static CallResult success(@Nullable String value) {
    return new CallResult(CallStatus.SUCCESS, value);
  }

  public boolean isSuccess() {
    return status == CallStatus.SUCCESS;
  }
}
