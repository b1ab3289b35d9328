package org.dbos4j.internal.proxy;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.io.IOException;
import java.util.List;
import org.dbos4j.DBOSException;
import org.dbos4j.Step;
import org.dbos4j.Workflow;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class InvocationRecorderTest {
  private final Shop shop = DurableClass.of(Shop.class).construct();

  static class Shop {
    @Workflow
    int count(int limit) {
      return limit;
    }

    @Workflow
    Double price() {
      return 1.0;
    }

    @Workflow
    boolean open() {
      return false;
    }

    @Workflow
    String name() {
      return "shop";
    }

    @Workflow
    List<String> items() {
      return List.of();
    }

    @Step
    int stock() {
      return 1;
    }
  }

  @BeforeEach
  void bind() {
    DurableClass.of(Shop.class)
        .bind(
            shop,
            (method, args) ->
                requireNonNull(InvocationRecorder.getCurrent())
                    .record(method.getName(), method, args));
  }

  @AfterEach
  void clearsTheThreadLocal() {
    assertThat(InvocationRecorder.getCurrent()).isNull();
  }

  private static void assertRejected(InvocationRecorder.Lambda lambda, String reason) {
    assertThatThrownBy(() -> InvocationRecorder.capture(lambda, true))
        .isInstanceOf(DBOSException.class)
        .hasMessageContainingAll(reason, "() -> object.workflow(arguments)");
  }

  @Test
  void capturesTheOneCall() {
    InvocationRecorder.RecordedCall call = InvocationRecorder.capture(() -> shop.count(5), true);
    assertThat(call.target()).isEqualTo("Shop.count");
    assertThat(call.args()).containsExactly(5);
    assertThat(InvocationRecorder.capture(() -> shop.price().doubleValue(), true).target())
        .isEqualTo("Shop.price");
    assertThat(InvocationRecorder.capture(shop::open, true).target()).isEqualTo("Shop.open");
    assertThat(InvocationRecorder.capture(shop::name, true).args()).isEmpty();
    assertThat(InvocationRecorder.capture(shop::items, true).target()).isEqualTo("Shop.items");
    assertThat(InvocationRecorder.capture(() -> shop.count(1) + 1, false).args())
        .containsExactly(1);
  }

  @Test
  void capturesNest() {
    InvocationRecorder.RecordedCall call =
        InvocationRecorder.capture(
            () -> shop.count(InvocationRecorder.capture(shop::name, true).args().length), true);
    assertThat(call.target()).isEqualTo("Shop.count");
  }

  @Test
  void rejectsAnythingButOneWorkflowCall() {
    assertRejected(() -> new Shop().count(1), "`new`");
    assertRejected(() -> shop.count(shop.count(1)), "more than one");
    assertRejected(() -> shop.count(shop.stock()), "@Step Shop.stock()");
    assertRejected(() -> shop.count(catchThrowable(shop::stock) == null ? 0 : 1), "Shop.stock()");
  }

  @Test
  void rejectsAModifiedResult() {
    assertRejected(() -> shop.count(1) * 2, "Shop.count(int) unchanged");
    assertRejected(() -> Math.max(0, shop.count(1)), "unchanged");
    assertRejected(() -> Math.floor(shop.price()), "unchanged");
    assertRejected(() -> !shop.open(), "unchanged");
    assertRejected(() -> shop.name().strip(), "unchanged");
    assertRejected(() -> shop.items().size(), "unchanged");
  }

  @Test
  void exceptionBeforeTheCallPropagates() {
    assertThatThrownBy(
            () -> InvocationRecorder.capture(() -> shop.count(Integer.parseInt("x")), true))
        .isInstanceOf(NumberFormatException.class);
    IOException failure = new IOException("disk");
    InvocationRecorder.Lambda failing =
        () -> {
          throw failure;
        };
    assertThatThrownBy(() -> InvocationRecorder.capture(failing, true))
        .isInstanceOf(DBOSException.class)
        .hasCause(failure);
  }
}
