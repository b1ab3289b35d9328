package org.dbos4j.internal.model;

import java.util.Optional;
import java.util.stream.Stream;

/// The kinds of durable call in a history.

public enum CallKind {
  STEP("step"),
  ASYNC_STEP("async"),
  SLEEP("sleep"),
  SEND("send"),
  RECEIVE("recv"),
  SET_EVENT("set_event"),
  GET_EVENT("get_event"),
  STREAM("stream"),
  START("start"),
  RESULT("result"),
  COMPLETED("completed"),
  VALUE("value"),
  PATCH("patch"),
  COMPENSATION("undo"),
  CANCELLATION("stop");

  private final String storedName;

  CallKind(String storedName) {
    this.storedName = storedName;
  }

  /// The value of `step.kind`. Replay and SQL compare it, so it must never change.
  public String getStoredName() {
    return storedName;
  }

  public static Optional<CallKind> findByStoredName(String storedName) {
    return Stream.of(values()).filter(kind -> kind.storedName.equals(storedName)).findAny();
  }
}
