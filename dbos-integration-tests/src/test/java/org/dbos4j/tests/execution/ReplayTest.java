package org.dbos4j.tests.execution;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.dbos4j.WorkflowOptions.id;

import java.lang.reflect.Type;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import org.dbos4j.Action;
import org.dbos4j.Durable;
import org.dbos4j.SerializationException;
import org.dbos4j.Serializer;
import org.dbos4j.Step;
import org.dbos4j.TypeToken;
import org.dbos4j.Workflow;
import org.dbos4j.WorkflowFailedException;
import org.dbos4j.WorkflowHaltedException;
import org.dbos4j.WorkflowStatus;
import org.dbos4j.tests.support.EventLog;
import org.dbos4j.tests.support.Node;
import org.dbos4j.tests.support.TestCluster;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// A second instance, with the same or with changed code, replays an interrupted workflow.
class ReplayTest extends TestCluster {
  sealed interface Payment {}

  record Card(String last4) implements Payment {}

  enum Coupon implements Payment {
    SPRING
  }

  record Order(
      Map<Coupon, List<BigDecimal>> prices,
      Optional<ZonedDateTime> due,
      List<Payment> payments,
      Duration gracePeriod,
      String note) {}

  record Price(int cents) {}

  record Cost(int cents) {}

  record Label(String text) {}

  static final class UnserializableException extends RuntimeException {
    private static final long serialVersionUID = 1;
    final Thread culprit = Thread.currentThread();
  }

  /// A format other than JSON, which supports only strings.
  static final class ReversingSerializer implements Serializer {
    @Override
    public String name() {
      return "reversed";
    }

    @Override
    public String serialize(Object value, Type type) {
      return new StringBuilder((String) value).reverse().toString();
    }

    @Override
    public Object deserialize(String text, Type type) {
      return serialize(text, type);
    }
  }

  static class EchoFlows {
    final EventLog eventLog;

    EchoFlows(EventLog eventLog) {
      this.eventLog = eventLog;
    }

    @Step(name = "pause")
    void runBlockableStep() {
      eventLog.record("pause");
    }

    @Workflow(name = "echo")
    String echoText(String text) {
      String copy = Durable.step("copy", String.class, () -> text);
      runBlockableStep();
      return copy;
    }
  }

  static class ValueFlows extends EchoFlows {
    final List<Object> observedValues = new CopyOnWriteArrayList<>();

    ValueFlows(EventLog eventLog) {
      super(eventLog);
    }

    @Step
    List<Order> loadOrders(Order order) {
      eventLog.record("orders");
      return Arrays.asList(order, null);
    }

    @Workflow
    List<Order> passValues(
        Order order,
        Payment payment,
        byte[] bytes,
        Optional<Instant> emptyOptional,
        String nullString) {
      List<Order> orders = loadOrders(order);
      observedValues.addAll(
          Arrays.asList(
              order, payment, bytes, emptyOptional, nullString, orders, orders.getClass()));
      observedValues.add(Durable.step("payment", Payment.class, () -> payment));
      observedValues.add(Durable.step("bytes", byte[].class, () -> bytes));
      observedValues.add(
          Durable.step("none", new TypeToken<Optional<Instant>>() {}, () -> emptyOptional));
      observedValues.add(Durable.step("nothing", String.class, () -> nullString));
      runBlockableStep();
      return orders;
    }

    @Workflow
    Object produceUnserializable(String valueKind) {
      return switch (valueKind) {
        case "result" -> Thread.currentThread();
        case "step result" -> Durable.step("step", Object.class, Thread::currentThread);
        case "exception" -> throw new UnserializableException();
        default ->
            Durable.step(
                "step",
                Object.class,
                () -> {
                  throw new UnserializableException();
                });
      };
    }
  }

  static class OriginalFlows extends EchoFlows {
    OriginalFlows(EventLog eventLog) {
      super(eventLog);
    }

    @Workflow(name = "order")
    int placeOrder(Price price) {
      Price quoted = Durable.step("quote", Price.class, () -> new Price(price.cents + 1));
      runBlockableStep();
      return quoted.cents;
    }
  }

  static class RenamedRecordFlows extends EchoFlows {
    RenamedRecordFlows(EventLog eventLog) {
      super(eventLog);
    }

    @Workflow(name = "order")
    int placeOrder(Cost cost) {
      return cost.cents + Durable.step("quote", Cost.class, () -> new Cost(0)).cents;
    }
  }

  static class ChangedFlows extends EchoFlows {
    Action<?> code;

    ChangedFlows(EventLog eventLog) {
      super(eventLog);
    }

    @Workflow(name = "order")
    int placeOrder(Price price) throws Exception {
      eventLog.record("changed");
      code.run();
      return 0;
    }
  }

  static class ChangedArgumentFlows extends EchoFlows {
    ChangedArgumentFlows(EventLog eventLog) {
      super(eventLog);
    }

    @Workflow(name = "order")
    int placeOrder(Label label) {
      return 0;
    }
  }

  @Test
  void firstExecutionAndReplayObserveSameValues() {
    Order order =
        new Order(
            Map.of(Coupon.SPRING, List.of(new BigDecimal("1.50"))),
            Optional.of(ZonedDateTime.parse("2030-03-10T02:30:00.000000001+01:00[Europe/Paris]")),
            List.of(new Card("4242"), Coupon.SPRING),
            Duration.ofNanos(7),
            null);
    byte[] bytes = {0, -1};
    eventLog.blockAt("pause");
    var first = launch(ValueFlows.class);
    first
        .dbos()
        .start(
            () -> first.flows().passValues(order, new Card("1"), bytes, Optional.empty(), null),
            id("a"));
    stopDuringStep(first);
    var second = launch(ValueFlows.class);

    assertThat(second.dbos().handle("a", new TypeToken<List<Order>>() {}).result())
        .containsExactly(order, null);
    assertThat(first.flows().observedValues)
        .startsWith(order, new Card("1"), bytes, Optional.empty(), null)
        .endsWith(new Card("1"), bytes, Optional.empty(), null);
    assertThat(second.flows().observedValues)
        .containsExactlyElementsOf(first.flows().observedValues);
    assertThat(eventLog.countEvents("orders")).isOne();
  }

  @Test
  void unserializableValueFailsWorkflow() {
    var node = launch(ValueFlows.class);
    for (String valueKind : List.of("result", "step result")) {
      var handle = node.dbos().start(() -> node.flows().produceUnserializable(valueKind));
      assertThatThrownBy(handle::result, valueKind)
          .isInstanceOf(WorkflowFailedException.class)
          .hasCauseInstanceOf(SerializationException.class)
          .hasMessageContaining("Thread");
      assertThat(handle.status()).isEqualTo(WorkflowStatus.ERROR);
    }
  }

  @Test
  void exceptionWithUnserializableFieldKeepsItsClass() {
    var node = launch(ValueFlows.class);
    for (String valueKind : List.of("exception", "step exception")) {
      var handle = node.dbos().start(() -> node.flows().produceUnserializable(valueKind));
      assertThatThrownBy(handle::result, valueKind)
          .isInstanceOf(WorkflowFailedException.class)
          .hasCauseExactlyInstanceOf(UnserializableException.class);
    }
  }

  @Test
  void recordCanBeRenamed() {
    interruptOrderWorkflow();
    assertThat(launch(RenamedRecordFlows.class).dbos().handle("a", Integer.class).result())
        .isEqualTo(15);
  }

  @ParameterizedTest
  @CsvSource({
    "other step, no longer matches",
    "no step, no longer matches",
    "other type, cannot be read"
  })
  void incompatibleCodeChangeHaltsWorkflow(String change, String expectedMessage) {
    interruptOrderWorkflow();
    eventLog.blockAt("changed");
    var node = launch(ChangedFlows.class);
    node.flows().code =
        switch (change) {
          case "other step" -> node.flows()::runBlockableStep;
          case "other type" -> () -> Durable.step("quote", Label.class, () -> new Label(""));
          default -> () -> {};
        };
    eventLog.release("changed");
    assertHalted(node, expectedMessage, "'quote'");
  }

  @Test
  void undeserializableArgumentHaltsWorkflow() {
    interruptOrderWorkflow();
    assertHalted(launch(ChangedArgumentFlows.class), "arguments", "cents");
  }

  @Test
  void customSerializerWritesEveryValueAndReadsEarlierJson() {
    eventLog.blockAt("pause");
    var jsonNode = launch(EchoFlows.class);
    jsonNode.dbos().start(() -> jsonNode.flows().echoText("old"), id("a"));
    stopDuringStep(jsonNode);
    var customSerializerNode =
        launch(EchoFlows.class, newConfig().serializer(new ReversingSerializer()));

    assertThat(customSerializerNode.dbos().handle("a", String.class).result()).isEqualTo("old");
    assertThat(customSerializerNode.flows().echoText("stressed")).isEqualTo("stressed");
    assertThat(
            sql.queryStrings(
                "SELECT arguments FROM workflow UNION ALL SELECT value FROM step UNION ALL SELECT value FROM outcome"))
        .filteredOn(
            text -> text != null && text.startsWith("@reversed:") && text.contains("desserts"))
        .hasSize(3);
  }

  private void interruptOrderWorkflow() {
    workQueueLimits = workQueueLimits.concurrency(1);
    eventLog.blockAt("pause");
    var node = launch(OriginalFlows.class);
    node.workQueue().enqueue(() -> node.flows().placeOrder(new Price(7)), id("a"));
    stopDuringStep(node);
  }

  private void stopDuringStep(Node<?> node) {
    eventLog.waitForEvent("pause");
    node.stop();
    eventLog.release("pause");
  }

  private void assertHalted(Node<? extends EchoFlows> node, String... expectedMessage) {
    var handle = node.dbos().handle("a", Integer.class);
    assertThatThrownBy(handle::result)
        .isInstanceOf(WorkflowHaltedException.class)
        .hasMessageContainingAll(expectedMessage);
    assertThat(handle.status()).isEqualTo(WorkflowStatus.HALTED);
    assertThat(sql.queryStrings("SELECT value FROM step")).containsExactly("{\"cents\":8}");
    assertThat(node.workQueue().enqueue(() -> node.flows().echoText("next")).result())
        .as("the halted workflow holds no concurrency slot")
        .isEqualTo("next");
  }
}
