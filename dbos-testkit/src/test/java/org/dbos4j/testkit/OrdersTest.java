package org.dbos4j.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/// The tests that the manual quotes.
// snippet: testing-first
@WithDBOS
class OrdersTest {
  final List<String> ledger = new CopyOnWriteArrayList<>();
  Orders orders;

  @BeforeEach
  void launch(TestApp app) {
    app.launch(dbos -> orders = dbos.register(Orders.class, ledger));
  }

  @Test
  void shipsAfterThreeDays(TestApp app) {
    String id = app.dbos().start(() -> orders.place("tea")).id();

    app.skip(Duration.ofDays(2));
    assertThat(app.steps(id)).containsExactly("charge");

    app.skip(Duration.ofDays(1));
    assertThat(app.steps(id)).containsExactly("charge", "ship");
  }

  // end snippet

  @Test
  void stubIsRetried(TestApp app) {
    // snippet: testing-stub
    app.stub(
        "charge",
        attempt -> {
          if (attempt.number() < 3) {
            throw new IOException("The bank is down");
          }
          return "stubbed";
        });
    String id = app.dbos().start(() -> orders.place("tea")).id();

    assertThat(app.result(id, String.class)).isEqualTo("stubbed");
    assertThat(app.steps(id)).containsExactly("charge", "charge", "charge", "ship");
    assertThat(app.attempts("ship").get(0).arguments()).containsExactly("tea");
    // end snippet
    assertThat(ledger).containsExactly("shipped tea");
  }

  @Test
  void crashesRepeatOnlyWhatWasNotCheckpointed(TestApp app) {
    Orders firstInstance = orders;
    // snippet: testing-crash
    app.crashAfter("charge");
    app.crashBefore("ship");
    String id = app.dbos().start(() -> orders.place("tea")).id();

    assertThat(app.result(id, String.class)).isEqualTo("paid for tea");
    assertThat(ledger).containsExactly("charged tea", "charged tea", "shipped tea");
    // end snippet
    assertThat(orders).isNotSameAs(firstInstance);
  }

  @Test
  void survivesEveryCrash(TestApp app) {
    // snippet: testing-every-crash
    int crashes = app.assertSurvivesCrashes(() -> app.dbos().start(() -> orders.place("tea")));
    // end snippet
    assertThat(crashes).isEqualTo(6);
    // Two runs without a crash, one run per crash point, and one repeat of each step.
    assertThat(ledger).filteredOn("charged tea"::equals).hasSize(9);
    assertThat(ledger).filteredOn("shipped tea"::equals).hasSize(9);
  }

  @Test
  void replaysWithoutEffects(TestApp app) {
    String id = app.dbos().start(() -> orders.place("tea")).id();
    app.awaitIdle();
    app.dbos().send(id, "cancel", "please");
    assertThat(app.result(id, String.class)).isEqualTo("cancelled");
    String export = app.dbos().workflows().export(id);

    // snippet: testing-replay
    app.assertReplays(export);
    // end snippet
    assertThat(ledger).containsExactly("charged tea");
    assertThat(app.result(id, String.class)).isEqualTo("cancelled");
  }
}
