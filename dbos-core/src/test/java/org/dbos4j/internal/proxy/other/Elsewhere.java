package org.dbos4j.internal.proxy.other;

import org.dbos4j.Step;

/// Superclasses in another package than the classes that extend them.
public final class Elsewhere {
  private Elsewhere() {}

  public static class PackagePrivateStep {
    @Step
    void hidden() {}
  }

  public static class ProtectedStep {
    @Step
    protected String inherited() {
      return "inherited";
    }

    public String callInherited() {
      return inherited();
    }
  }

  public static class HiddenResult {
    static class Secret {}

    @Step
    public Secret reveal() {
      return new Secret();
    }
  }
}
