package org.dbos4j.tests.waiting;

import static java.time.Duration.ZERO;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.dbos4j.ClientConfig;
import org.dbos4j.Config;
import org.dbos4j.DBOSClient;
import org.dbos4j.Durable;
import org.dbos4j.ResultTimeoutException;
import org.dbos4j.Workflow;
import org.dbos4j.WorkflowHandle;
import org.dbos4j.tests.support.Await;
import org.dbos4j.tests.support.BaseFlows;
import org.dbos4j.tests.support.NeedsListen;
import org.dbos4j.tests.support.Polling;
import org.dbos4j.tests.support.TestCluster;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.postgresql.PGConnection;

/// Tests the notification and polling settings, and the database load that waiting causes.
class NotificationAndPollingTest extends TestCluster {
  static class Flows extends BaseFlows {
    @Workflow
    String echoMessages() {
      String word = receiveGoMessage();
      Durable.setEvent("word", word);
      Durable.writeStream("words", word);
      return receiveGoMessage();
    }

    @Workflow
    int identity(int n) {
      return n;
    }
  }

  private Flows flows;

  private DBOSClient createClient(UnaryOperator<ClientConfig.Builder> customizer) {
    ClientConfig.Builder builder =
        database.clientConfig().toBuilder().outcomePollInterval(ofDays(1));
    return closeAfterTest(new DBOSClient(customizer.apply(builder).build()));
  }

  private <T> CompletableFuture<T> supplyOnNewThread(Supplier<T> blockingCall) {
    return CompletableFuture.supplyAsync(blockingCall, task -> new Thread(task).start());
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void notificationsOrPollingAloneEndEveryWait(boolean useNotifications) {
    Duration pollInterval = useNotifications ? Polling.FALLBACK_INTERVAL : ofMillis(20);
    flows =
        launch(
                Flows.class,
                newNotifyOnlyConfig()
                    .useListenNotify(useNotifications)
                    .outcomePollInterval(pollInterval))
            .flows();
    DBOSClient client =
        createClient(
            builder -> builder.useListenNotify(useNotifications).outcomePollInterval(pollInterval));
    String id = dbos.start(flows::echoMessages).id();
    var event = supplyOnNewThread(() -> client.getEvent(id, "word", String.class, ofDays(1)));
    var stream = supplyOnNewThread(() -> client.readStream(id, "words", String.class).toList());
    var result = client.handle(id, String.class).resultAsync();
    assertThat(client.getEvent(id, "word", String.class, ofMillis(50))).isEmpty();

    client.send(id, "go", "hello");
    assertThat(event.join()).contains("hello");
    client.send(id, "go", "bye");
    assertThat(result.join()).isEqualTo("bye");
    assertThat(stream.join()).containsExactly("hello");
  }

  @Test
  void nonListeningClientSeesNoResultBeforeNextPoll() {
    flows = launch(Flows.class, newNotifyOnlyConfig()).flows();
    DBOSClient client = createClient(builder -> builder.useListenNotify(false));
    var handle = client.enqueue("plain", "Flows.echoMessages", String.class);
    CompletableFuture<String> result = handle.resultAsync();
    assertThatThrownBy(() -> handle.result(ofMillis(50)))
        .isInstanceOf(ResultTimeoutException.class);
    List.of("hello", "bye").forEach(word -> dbos.send(handle.id(), "go", word));
    assertThat(dbos.handle(handle.id(), String.class).result()).isEqualTo("bye");
    assertThatThrownBy(() -> result.get(200, TimeUnit.MILLISECONDS))
        .isInstanceOf(TimeoutException.class);

    client.close();
    assertThatThrownBy(result::join).hasMessageContaining("closed during the wait");
  }

  @Test
  @NeedsListen("Runs LISTEN on its own connection")
  void coalescingSendsFirstNotificationImmediatelyAndDefersTheRest() throws SQLException {
    Connection connection = database.connect();
    try (Statement statement = connection.createStatement()) {
      statement.execute("LISTEN " + database.schema());
    }
    PGConnection listener = connection.unwrap(PGConnection.class);
    int timeoutMillis = (int) Await.TIMEOUT.toMillis();
    flows = launch(Flows.class, newNotifyOnlyConfig().useListenNotify(false)).flows();
    String id = dbos.start(flows::echoMessages).id();

    DBOSClient uncoalesced = createClient(builder -> builder.notificationCoalesce(ZERO));
    for (int i : range(3)) {
      uncoalesced.send(id, "unread", i);
      assertThat(listener.getNotifications(timeoutMillis)).hasSize(1);
    }

    DBOSClient coalesced =
        createClient(builder -> builder.notificationCoalesce(Duration.ofHours(1)));
    coalesced.send(id, "unread", 0);
    assertThat(listener.getNotifications(timeoutMillis)).hasSize(1);
    range(10).forEach(i -> coalesced.send(id, "unread", i));
    assertThat(listener.getNotifications(100)).isNullOrEmpty();
    coalesced.close();
    assertThat(listener.getNotifications(timeoutMillis)).hasSize(1);
  }

  @Test
  void pollingConcurrencyLimitsConcurrentReads() {
    flows = launch(Flows.class, newNotifyOnlyConfig()).flows();
    var writer = dbos.start(flows::echoMessages);
    CountingPool pool = closeAfterTest(new CountingPool(database, 4));
    DBOSClient client =
        createClient(builder ->
            builder
                .databaseUrl(null)
                .dataSource(pool)
                .outcomePollInterval(ofMillis(10))
                .pollingConcurrency(Config.PollingConcurrency.atMost(1)));
    List<Stream<String>> streams =
        range(40).stream().map(_ -> client.readStream(writer.id(), "words", String.class)).toList();
    pool.maxActiveCount.set(0);
    var readers = streams.stream().map(stream -> supplyOnNewThread(stream::toList)).toList();
    List.of("hello", "bye").forEach(word -> dbos.send(writer.id(), "go", word));
    assertThat(readers).allSatisfy(reader -> assertThat(reader.join()).containsExactly("hello"));
    assertThat(pool.maxActiveCount).hasValue(1);
  }

  @Test
  void fiveThousandWaitersShareOneQueryAndLeavePoolAvailable() throws InterruptedException {
    // The heartbeat holds the fifth connection.
    CountingPool pool = closeAfterTest(new CountingPool(database, 5));
    flows =
        launch(
                Flows.class,
                newNotifyOnlyConfig()
                    .databaseUrl(null)
                    .dataSource(pool)
                    .outcomePollInterval(ofMillis(100)))
            .flows();
    flows.unlimitedQueue.pause();
    List<WorkflowHandle<Integer>> handles =
        flows.unlimitedQueue.enqueueAll(range(5_000), flows::identity);
    List<CompletableFuture<Integer>> results = new ArrayList<>();
    for (WorkflowHandle<Integer> handle : handles) {
      results.add(results.size() < 50 ? supplyOnNewThread(handle::result) : handle.resultAsync());
    }
    assertThat(flows.identity(7)).isEqualTo(7);

    long startNanos = System.nanoTime();
    int initialCheckoutCount = pool.checkoutCount.get();
    Thread.sleep(500);
    int queryCount = pool.checkoutCount.get() - initialCheckoutCount;
    long pollCount = (System.nanoTime() - startNanos) / ofMillis(100).toNanos();
    // Each of the 50 blocked callers may not have run its initial query yet.
    assertThat(queryCount).isLessThan(50 + 10 + 3 * (int) pollCount);
    assertThat(results).noneMatch(CompletableFuture::isDone);

    flows.unlimitedQueue.resume();
    assertThat(results.stream().map(CompletableFuture::join).toList()).isEqualTo(range(5_000));
  }
}
