package org.dbos4j.internal.model;

import org.jspecify.annotations.Nullable;

/// Why a workflow is asked to end. The constants' names are stored in `task.stop`, and equal the
/// resulting status.

public enum CancelReason {
  CANCELLED,
  TIMED_OUT;

  public static @Nullable CancelReason parse(@Nullable String stored) {
    return stored == null ? null : valueOf(stored);
  }

  public CallStatus toCallStatus() {
    return CallStatus.valueOf(name());
  }
}
