package org.dbos4j.internal.proxy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.Arrays;
import org.dbos4j.DBOSException;
import org.dbos4j.Step;
import org.junit.jupiter.api.Test;

class ConstructorResolverTest {
  private final DurableClass<Overloaded> durable = DurableClass.of(Overloaded.class);

  static class Overloaded {
    final String chosen;

    Overloaded(long value) {
      chosen = "long " + value;
    }

    Overloaded(double value) {
      chosen = "double " + value;
    }

    Overloaded(Object value) {
      chosen = "Object";
    }

    Overloaded(String[] values) {
      chosen = "String[]";
    }

    Overloaded(String name, long... rest) {
      chosen = "long..." + Arrays.toString(rest);
    }

    Overloaded(String name, double... rest) {
      chosen = "double..." + Arrays.toString(rest);
    }

    Overloaded(Boolean flag, Object other) {
      chosen = "first";
    }

    Overloaded(Object other, Boolean flag) {
      chosen = "second";
    }

    Overloaded(Exception failure, int unused) throws Exception {
      throw failure;
    }

    @Step
    void step() {}
  }

  private void assertChosen(Overloaded byCompiler, Object... args) {
    assertThat(durable.construct(args).chosen).isEqualTo(byCompiler.chosen);
  }

  @Test
  void choosesAsTheCompilerDoes() {
    assertChosen(new Overloaded(1), 1);
    assertChosen(new Overloaded('a'), 'a');
    assertChosen(new Overloaded(1f), 1f);
    assertChosen(new Overloaded(true), true);
    assertChosen(new Overloaded("a"), "a");
    assertChosen(new Overloaded(null), (Object[]) null);
    assertChosen(new Overloaded(new String[] {"a"}), (Object[]) new String[] {"a"});
    assertChosen(new Overloaded("a", 1, 2L), "a", 1, 2L);
    assertChosen(new Overloaded("a", 1, 2.5), "a", 1, 2.5);
    assertChosen(new Overloaded("a", new long[] {7}), "a", new long[] {7});
    assertChosen(new Overloaded(true, "a"), true, "a");
  }

  @Test
  void listsTheCandidatesButNoValue() {
    assertThatThrownBy(() -> durable.construct("secret", "b", null))
        .isInstanceOf(DBOSException.class)
        .hasMessageContainingAll("no constructor takes (String, String, null)", "Overloaded(long)")
        .hasMessageNotContaining("secret");
    assertThatThrownBy(() -> durable.construct(true, true))
        .hasMessageContainingAll("several", "(Boolean, Object), Overloaded(Object, Boolean)");
  }

  @Test
  void wrapsOnlyCheckedExceptions() {
    Exception unchecked = new IllegalStateException();
    Exception checked = new IOException("disk");
    assertThatThrownBy(() -> durable.construct(unchecked, 0)).isSameAs(unchecked);
    assertThatThrownBy(() -> durable.construct(checked, 0))
        .isInstanceOf(DBOSException.class)
        .hasCause(checked);
  }
}
