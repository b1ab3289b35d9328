package org.dbos4j.internal.proxy;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.dbos4j.DBOSException;
import org.dbos4j.Step;
import org.dbos4j.Workflow;
import org.dbos4j.internal.proxy.other.Elsewhere;
import org.junit.jupiter.api.Test;

@SuppressWarnings({"UnusedMethod", "ClassCanBeStatic", "EffectivelyPrivate"}) // Faults on purpose.
class ClassValidatorTest {
  private static void assertRejected(Class<?> type, String... reasons) {
    assertThatThrownBy(() -> DurableClass.of(type))
        .isInstanceOf(DBOSException.class)
        .hasMessageContaining(type.getName())
        .hasMessageContainingAll(reasons);
  }

  static class Good {
    @Step
    void step() {}
  }

  static final class Final extends Sealed {}

  static sealed class Sealed extends Good {}

  abstract static class Abstract extends Good {}

  private static class Private extends Good {}

  class Inner extends Good {}

  record Data() {}

  static class Singleton extends Good {
    private Singleton() {}
  }

  @Test
  void rejectsClassesThatCannotBeSubclassed() {
    assertRejected(Final.class, "Remove `final`");
    assertRejected(Sealed.class, "Remove `sealed`");
    assertRejected(Abstract.class, "is abstract");
    assertRejected(Private.class, "Remove `private`");
    assertRejected(Inner.class, "inner class");
    assertRejected(new Good() {}.getClass(), "inner class");
    assertRejected(Data.class, "a record");
    assertRejected(Thread.State.class, "an enum");
    assertRejected(Runnable.class, "an interface");
    assertRejected(Singleton.class, "private constructors");
    assertRejected(ClassValidatorTest.class, "no @Workflow or @Step");
    assertRejected(DurableClass.of(Good.class).getSubclass(), "generated");
  }

  static class Faulty<T> extends Good {
    @Override
    final void step() {}

    @Step
    private void hidden() {}

    @Step
    static void shared() {}

    @Workflow
    @Step
    void both() {}

    @Workflow
    void run(int number) {}

    @Workflow
    void run(String text) {}

    @Step
    void open(List<? extends T> values) {}

    @Step
    <R> R generic(R value) {
      return value;
    }

    @Step
    Future<String> future() {
      return null;
    }

    @Step
    CompletionStage<String> stage() {
      return null;
    }

    @Step
    IntStream stream() {
      return IntStream.empty();
    }
  }

  static class Foreign extends Elsewhere.PackagePrivateStep {}

  static class Blind extends Elsewhere.HiddenResult {}

  @Test
  void reportsEveryInvalidMethod() {
    assertRejected(
        Faulty.class,
        "Faulty.step() is final",
        "Faulty.hidden() is private",
        "Faulty.shared() is static",
        "Faulty.both() is also a @Step",
        "Faulty.run(String) and @Workflow Faulty.run(int) are both stored as \"Faulty.run\"",
        "Faulty.open(List) has a type variable",
        "Faulty.generic(Object) has a type variable",
        "Faulty.future() returns Future",
        "Faulty.stage() returns CompletionStage",
        "Faulty.stream() returns IntStream");
    assertRejected(Foreign.class, "Foreign.hidden() is package-private");
    assertRejected(Blind.class, "Blind.reveal() returns", "Make that type public");
  }

  static class Parent extends Good {
    Object held;
  }

  static class Holder extends Parent {}

  private static List<Object> waysToHold(Good good) {
    return List.of(
        good,
        new Good[] {null, good},
        List.of(good),
        Map.of("key", good),
        Map.of(good, "value"),
        Optional.of(good));
  }

  @Test
  void rejectsFieldsThatHoldUnregisteredObjects() {
    DurableClass<Holder> durable = DurableClass.of(Holder.class);
    Holder holder = durable.construct();
    for (Object value : waysToHold(new Good())) {
      holder.held = value;
      assertThatThrownBy(() -> durable.checkFields(holder))
          .hasMessageContainingAll("Holder", "`held`", "Good", "dbos.register");
    }
    for (Object value : waysToHold(DurableClass.of(Good.class).construct())) {
      holder.held = value;
      assertThatCode(() -> durable.checkFields(holder)).doesNotThrowAnyException();
    }
  }
}
