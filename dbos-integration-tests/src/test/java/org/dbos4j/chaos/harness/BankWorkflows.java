package org.dbos4j.chaos.harness;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;

import java.io.IOException;
import java.nio.file.Files;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import javax.sql.DataSource;
import org.dbos4j.DBOS;
import org.dbos4j.Durable;
import org.dbos4j.Pending;
import org.dbos4j.Queue;
import org.dbos4j.Recurring;
import org.dbos4j.Schedule;
import org.dbos4j.Step;
import org.dbos4j.StepOptions;
import org.dbos4j.TransactionOptions;
import org.dbos4j.Workflow;
import org.dbos4j.WorkflowHandle;
import org.dbos4j.WorkflowOptions;

/// The workflows of the harness. A step returns a timestamp that is unique to that execution, and a
/// workflow returns the sum of the results of its steps and children. A divergent history therefore
/// changes the outcome.
class BankWorkflows {
  static final int CONCURRENCY = 2;
  static final int WORKER_CONCURRENCY = 3;
  static final int RATE_PER_SECOND = 20;
  static final int KEY_RATE_PER_SECOND = 2;
  static final int MESSAGE_COUNT = 8;
  static final String POST_STEP = "post";
  static final String CLEAR_STEP = "clear";
  static final String CREDIT_STEP = "credit";
  static final String TIMEOUT_STEP = "hang";
  static final String EXPIRED_SUFFIX = "-expired";
  static final String DELEGATE_SUFFIX = "-delegate";

  /// The harness kills workers at random, which must not be detected as a crash loop.
  private static final int MAX_CRASHES = 1000;

  /// Long enough that a lost notification leaves the workflow unfinished, which the checker
  /// reports.
  private static final Duration LONG_TIMEOUT = ofHours(1);

  private final EffectRecorder recorder;
  private final TransactionOptions secondDatabase;
  private final Queue unlimitedQueue;
  private final Queue singleSlotQueue;

  BankWorkflows(DBOS dbos, EffectRecorder recorder, DataSource secondDatabase) {
    this.recorder = recorder;
    this.secondDatabase = TransactionOptions.defaults().dataSource(secondDatabase);
    unlimitedQueue = dbos.queue("unlimited").register();
    dbos.queue("concurrency").concurrency(CONCURRENCY).register();
    dbos.queue("key-concurrency").keyConcurrency(1).register();
    dbos.queue("worker-concurrency").workerConcurrency(WORKER_CONCURRENCY).register();
    dbos.queue("rate").rate(RATE_PER_SECOND, Duration.ofSeconds(1)).register();
    dbos.queue("key-rate").keyRate(KEY_RATE_PER_SECOND, Duration.ofSeconds(1)).register();
    dbos.queue("night").register();
    singleSlotQueue = dbos.queue("single-slot").concurrency(1).register();
  }

  /// One in twenty is declined after its debit, and one in five retries its screening step.
  @Workflow(maxCrashes = MAX_CRASHES)
  long transfer(int fromAccount, int toAccount, int amount) throws IOException, SQLException {
    Durable.onFailure(this::refund);
    return post(fromAccount, -amount) + screenTransfer(amount) + post(toAccount, amount);
  }

  /// A transfer to the second database.
  @Workflow(maxCrashes = MAX_CRASHES)
  long transferExternally(int fromAccount, int amount) throws SQLException {
    return post(fromAccount, -amount)
        + Durable.transaction(
            CREDIT_STEP, Long.class, secondDatabase, connection -> credit(connection, amount));
  }

  @Workflow(maxCrashes = MAX_CRASHES)
  long retryAfterStepTimeout() throws InterruptedException {
    StepOptions options = StepOptions.maxAttempts(100).delay(ofMillis(10)).timeout(ofMillis(300));
    return Durable.step(TIMEOUT_STEP, Long.class, options, this::hangOnce);
  }

  @Workflow(maxCrashes = MAX_CRASHES)
  long fanOut() throws InterruptedException {
    Pending<Long> asyncStep = Durable.async(() -> simulateWork(2));
    WorkflowHandle<Long> child = Durable.start(this::runOneStep);
    long sum = runOneStep();
    List<Integer> indexes = List.of(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12);
    for (var handle : Durable.asCompleted(unlimitedQueue.enqueueAll(indexes, _ -> runOneStep()))) {
      sum += recorder.log.recordOutcome(handle.id(), handle::result);
    }
    return sum + asyncStep.result() + recorder.log.recordOutcome(child.id(), child::result);
  }

  @Workflow(maxCrashes = MAX_CRASHES)
  long runOneStep() throws InterruptedException {
    return simulateWork(0);
  }

  @Recurring(cron = "* * * * * *", missed = Schedule.Missed.RUN_ALL)
  @Workflow(maxCrashes = MAX_CRASHES)
  long runOnSchedule(Instant fireTime) throws InterruptedException {
    return simulateWork(0);
  }

  @Workflow(maxCrashes = MAX_CRASHES)
  long runOnBackfill(Instant fireTime) throws InterruptedException {
    return simulateWork(0);
  }

  /// Holds its queue's only concurrency slot, so it finishes only if it delegates the slot to its
  /// child.
  @Workflow(maxCrashes = MAX_CRASHES)
  long delegateSlot() throws InterruptedException {
    WorkflowOptions child = WorkflowOptions.id(Durable.workflowId() + DELEGATE_SUFFIX);
    return simulateWork(0)
        + singleSlotQueue.enqueue(this::holdSlot, child).result()
        + simulateWork(0);
  }

  /// Holds a concurrency slot from before the first step until after the second.
  @Workflow(maxCrashes = MAX_CRASHES)
  long holdSlot() throws InterruptedException {
    return simulateWork(5) + simulateWork(0);
  }

  /// Runs for longer than `leaseDuration`, and then sleeps long enough to be suspended.
  @Workflow(maxCrashes = MAX_CRASHES)
  long outliveLease() throws InterruptedException {
    long sum = 0;
    for (int i = 0; i < 20; i++) {
      sum += simulateWork(80);
    }
    Durable.sleep(ofMillis(1200));
    Durable.setEvent("issued", Durable.randomUUID() + " " + Durable.now());
    return Durable.patch("extra-step") ? sum + simulateWork(0) : 0;
  }

  /// Fails unless the approval equals the offer in its history.
  @Workflow(maxCrashes = MAX_CRASHES)
  long awaitApproval() throws InterruptedException {
    long offer = simulateWork(0);
    Durable.setEvent("offer", offer);
    if (Durable.recv("approval", Long.class, LONG_TIMEOUT).orElseThrow() != offer) {
      throw new IllegalStateException("The approval does not match offer " + offer);
    }
    return offer + simulateWork(0);
  }

  /// Fails until the client creates its marker file, and so needs `Workflows.retry`.
  @Workflow(maxCrashes = MAX_CRASHES)
  long failUntilCleared() throws InterruptedException {
    return simulateWork(0) + Durable.step(CLEAR_STEP, Long.class, this::requireCleared);
  }

  /// Reads its child's result after the child is old enough to be purged.
  @Workflow(maxCrashes = MAX_CRASHES)
  long readExpiredChild() {
    WorkflowHandle<Long> child =
        Durable.start(this::runOneStep, WorkflowOptions.id(Durable.workflowId() + EXPIRED_SUFFIX));
    var _ = Durable.recv("continue", Boolean.class, LONG_TIMEOUT).orElseThrow();
    return child.result();
  }

  /// Copies its messages to streams, and continues as new halfway.
  @Workflow(maxCrashes = MAX_CRASHES)
  long copyMessages(boolean firstHalf) throws InterruptedException {
    for (int i = 0; i < MESSAGE_COUNT / 2; i++) {
      for (String topic : List.of("from-workflow", "from-client")) {
        Durable.writeStream(topic, Durable.recv(topic, Integer.class, LONG_TIMEOUT).orElseThrow());
      }
    }
    long sum = simulateWork(0);
    return firstHalf ? Durable.continueAsNew(() -> copyMessages(false)) : sum;
  }

  @Workflow(maxCrashes = MAX_CRASHES)
  long sendMessages(String receiverId) throws IOException {
    long sum = 0;
    for (int message = 0; message < MESSAGE_COUNT; message += 2) {
      Durable.send(receiverId, "from-workflow", message);
      sum += sendAndFailOnce(receiverId, message + 1);
    }
    return sum;
  }

  @Step
  long simulateWork(int millis) throws InterruptedException {
    Thread.sleep(millis);
    return getTimestamp();
  }

  @Step(maxAttempts = 2, delayMillis = 10, abortOn = IllegalArgumentException.class)
  long screenTransfer(int amount) throws IOException {
    if (amount % 20 == 0) {
      throw new IllegalArgumentException("Declined");
    }
    return amount % 5 == 1 ? failOnce() : getTimestamp();
  }

  @Step(maxAttempts = 2, delayMillis = 10)
  long sendAndFailOnce(String receiverId, int message) throws IOException {
    Durable.send(receiverId, "from-workflow", message);
    return failOnce();
  }

  /// Not idempotent: only the library prevents a duplicate posting.
  private long post(int account, int amount) throws SQLException {
    return insertPostings("VALUES (?, ?)", account, amount);
  }

  private long refund() throws SQLException {
    return insertPostings("SELECT account, -amount FROM posting WHERE transfer = (TABLE self)");
  }

  private long insertPostings(String postings, int... parameters) throws SQLException {
    String sql =
        """
        WITH self AS (SELECT ?::text), posted AS (
          INSERT INTO posting SELECT (TABLE self), * FROM (%s) p RETURNING account, amount)
        UPDATE account SET balance = balance + change
        FROM (SELECT account, sum(amount) AS change FROM posted GROUP BY account) p
        WHERE id = p.account
        """
            .formatted(postings);
    return Durable.transaction(
        POST_STEP,
        Long.class,
        connection -> {
          try (PreparedStatement statement = connection.prepareStatement(sql)) {
            statement.setString(1, Durable.workflowId());
            for (int i = 0; i < parameters.length; i++) {
              statement.setInt(i + 2, parameters[i]);
            }
            statement.execute();
          }
          return getTimestamp();
        });
  }

  private long credit(Connection connection, int amount) throws SQLException {
    HarnessSchema.execute(
        connection,
        "INSERT INTO credit VALUES (?, ?, ?)",
        Durable.workflowId(),
        amount,
        getTimestamp());
    return getTimestamp();
  }

  private long hangOnce() throws InterruptedException {
    if (recorder.getCurrentExecution().attempt() == 1) {
      Thread.sleep(LONG_TIMEOUT.toMillis());
    }
    return getTimestamp();
  }

  private long requireCleared() {
    if (!Files.exists(recorder.log.getClearedFile(Durable.workflowId()))) {
      throw new IllegalStateException("Not cleared");
    }
    return getTimestamp();
  }

  private long failOnce() throws IOException {
    if (recorder.getCurrentExecution().attempt() == 1) {
      throw new IOException("The first attempt fails");
    }
    return getTimestamp();
  }

  private long getTimestamp() {
    return recorder.getCurrentExecution().startedAt();
  }
}
