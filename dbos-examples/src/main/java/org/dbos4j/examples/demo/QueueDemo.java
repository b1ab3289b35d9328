package org.dbos4j.examples.demo;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.OutputStream;
import java.io.PrintStream;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import org.dbos4j.Config;
import org.dbos4j.DBOS;
import org.dbos4j.Queue;
import org.dbos4j.WorkflowHandle;
import org.dbos4j.examples.demo.TimedJobs.Span;

/// Times workflows on a limited queue, from the first enqueue to the last result.
final class QueueDemo {
  private static final int WARM_UP_ITERATIONS = 30;
  private static final int WARM_UP_WORKFLOWS = 10;
  private static final int WARM_UP_STEPS = 5;

  private final TimedJobs jobs;
  private final Queue queue;

  private QueueDemo(DBOS dbos, DemoOptions options) {
    jobs = dbos.register(TimedJobs.class);
    queue =
        dbos.queue("my_queue")
            .concurrency(options.concurrency())
            .workerConcurrency(options.workerConcurrency())
            .register();
  }

  static void run(Config config, DemoOptions options, PrintStream out) {
    try (DBOS dbos = new DBOS(config)) {
      QueueDemo demo = new QueueDemo(dbos, options);
      dbos.launch();
      int warmUpCount = WARM_UP_ITERATIONS * WARM_UP_WORKFLOWS;
      out.println("Warming up, untimed, with " + warmUpCount + " zero-delay workflows.");
      PrintStream nullOutput = new PrintStream(OutputStream.nullOutputStream(), false, UTF_8);
      DemoOptions warmUpOptions =
          new DemoOptions(
              options.example(),
              WARM_UP_WORKFLOWS,
              WARM_UP_STEPS,
              Duration.ZERO,
              options.concurrency(),
              options.workerConcurrency());
      for (int iteration = 0; iteration < WARM_UP_ITERATIONS; iteration++) {
        demo.measureRun(warmUpOptions, nullOutput);
      }
      demo.measureRun(options, out);
    }
  }

  private void measureRun(DemoOptions options, PrintStream out) {
    out.printf(
        Locale.ROOT,
        "%n%d workflows of %d steps of %.3fs on %s (concurrency %d, workerConcurrency %d)%n",
        options.workflowCount(),
        options.stepCount(),
        toSeconds(options.delay()),
        queue.name(),
        options.concurrency(),
        options.workerConcurrency());
    Instant start = Instant.now();
    List<CompletableFuture<WorkflowHandle<Span>>> pendingEnqueues = new ArrayList<>();
    for (int i = 0; i < options.workflowCount(); i++) {
      pendingEnqueues.add(
          queue.enqueueAsync(() -> jobs.runJob(options.stepCount(), options.delay())));
    }
    List<WorkflowHandle<Span>> handles =
        pendingEnqueues.stream().map(CompletableFuture::join).toList();
    out.printf(
        Locale.ROOT, "Enqueued and committed in %.1f ms%n", 1000 * measureSecondsSince(start));

    List<CompletableFuture<Span>> results = new ArrayList<>();
    for (WorkflowHandle<Span> handle : handles) {
      int workflowNumber = results.size() + 1;
      results.add(
          handle.resultAsync().thenApply(span -> printResult(workflowNumber, span, start, out)));
    }
    List<Span> spans = results.stream().map(CompletableFuture::join).toList();
    Duration elapsed = Duration.between(start, Instant.now());

    out.println("\n" + Timeline.render(spans, start, elapsed));
    Duration stepTime = spans.stream().map(Span::stepTime).reduce(Duration.ZERO, Duration::plus);
    out.printf(
        Locale.ROOT,
        "Done in %.3fs (ideal %.3fs): real_time_elapsed=%.1fs, total_main_delay=%.1fs%n",
        toSeconds(elapsed),
        toSeconds(options.computeIdealDuration()),
        toSeconds(elapsed),
        toSeconds(stepTime));
  }

  private static Span printResult(int workflowNumber, Span span, Instant start, PrintStream out) {
    out.printf(
        Locale.ROOT,
        "%6.3fs  workflow %d is done, with %.3fs in its steps%n",
        measureSecondsSince(start),
        workflowNumber,
        toSeconds(span.stepTime()));
    return span;
  }

  private static double measureSecondsSince(Instant start) {
    return toSeconds(Duration.between(start, Instant.now()));
  }

  private static double toSeconds(Duration duration) {
    return duration.toSeconds() + duration.toNanosPart() / 1e9;
  }
}
