package org.dbos4j.internal.execution.control;

import org.dbos4j.internal.model.WakeCondition;

/// Ends an execution without an outcome. Workflow code must not catch it.

public abstract sealed class AbortSignal extends Error {
  private static final long serialVersionUID = 1;

  private AbortSignal(String reason) {
    super(
        "The execution of this workflow was aborted (" + reason + "). Do not catch this Error.",
        null,
        false,
        false);
  }

  /// The claim is released, and the workflow is replayed later, in this process or another.
  public static final class Suspend extends AbortSignal {
    private static final long serialVersionUID = 1;

    public final transient WakeCondition wake;
    public final boolean countsAsCrash;

    public Suspend(WakeCondition wake, boolean countsAsCrash) {
      super("it is suspended, and will be replayed to this point");
      this.wake = wake;
      this.countsAsCrash = countsAsCrash;
    }
  }

  /// The workflow cannot continue until an operator resumes it.
  public static final class Halt extends AbortSignal {
    private static final long serialVersionUID = 1;

    public final String reason;

    Halt(String reason) {
      super("it is halted: " + reason);
      this.reason = reason;
    }
  }

  /// The workflow restarts with the encoded `arguments` and an empty history.
  public static final class ContinueAsNew extends AbortSignal {
    private static final long serialVersionUID = 1;

    public final String arguments;

    public ContinueAsNew(String arguments) {
      super("it continues as new");
      this.arguments = arguments;
    }
  }

  /// The claim is lost, so nothing more may be written.
  public static final class OwnershipLost extends AbortSignal {
    private static final long serialVersionUID = 1;

    OwnershipLost() {
      super("this process no longer owns it");
    }
  }
}
