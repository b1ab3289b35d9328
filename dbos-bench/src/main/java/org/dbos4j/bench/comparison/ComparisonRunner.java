package org.dbos4j.bench.comparison;

import module java.base;

import org.dbos4j.bench.harness.BenchmarkDatabase;
import org.dbos4j.bench.harness.BenchmarkOptions;
import org.dbos4j.bench.harness.MarkdownTable;
import org.dbos4j.bench.harness.Measurement;
import org.dbos4j.bench.harness.Sample;
import org.dbos4j.bench.harness.Stopwatch;
import org.dbos4j.bench.harness.Unit;
import org.dbos4j.bench.targets.Library;

/// Runs each task on the libraries in rotating order, and prints the result table.
public record ComparisonRunner(
    BenchmarkOptions options,
    BenchmarkDatabase database,
    ProcessPool processes,
    List<Library> libraries) {
  private static final String ABSENT = "-";

  public static List<String> listTaskNames() {
    return Stream.of(Task.values()).map(Task::getId).toList();
  }

  public static void run(BenchmarkOptions options, String url) throws Exception {
    List<Task> tasks = new ArrayList<>(List.of(Task.values()));
    if (!options.tasks.contains(BenchmarkOptions.PEERS)) {
      tasks.removeIf(task -> !options.tasks.contains(task.getId()));
    }
    if (tasks.isEmpty()) {
      return;
    }
    try (BenchmarkDatabase database = new BenchmarkDatabase(url, BenchmarkDatabase.SCHEMA);
        ProcessPool processes = new ProcessPool(options, database)) {
      List<Library> libraries = Library.select(options.libraries);
      new ComparisonRunner(options, database, processes, libraries).runTasks(tasks);
      database.reset();
    }
  }

  private void runTasks(List<Task> tasks) throws Exception {
    List<String> headings = new ArrayList<>(List.of("Task"));
    libraries.forEach(library -> headings.add(library.title));
    headings.addAll(List.of("Against the fastest peer", "Goal", "Against the goal"));
    MarkdownTable table = new MarkdownTable(headings);
    List<Result> results = new ArrayList<>();
    for (Task task : tasks) {
      Result result = measure(task);
      results.add(result);
      System.err.println(table.add(formatCells(result)));
    }
    System.out.println(table);
    System.out.println("Medians, ± half the range of the rounds, and (the count in a round).");
    if (options.chart != null) {
      Files.writeString(options.chart, Chart.renderSvg(results));
    }
  }

  private Result measure(Task task) throws Exception {
    List<Library> participants =
        libraries.stream().filter(task.getJobCounts()::containsKey).toList();
    for (Library library : participants) {
      // Code that runs once for each commit takes many seconds to be JIT-compiled.
      long start = System.nanoTime();
      do {
        runRound(task, library, /* isWarmUp= */ true);
      } while (Stopwatch.secondsSince(start) < options.warmUpSeconds * options.scale);
    }
    Measurement<Library> timedRound = library -> runRound(task, library, /* isWarmUp= */ false);
    return new Result(task, Sample.measureEach(participants, options.rounds, timedRound));
  }

  private double runRound(Task task, Library library, boolean isWarmUp) throws Exception {
    database.reset();
    Round round =
        new Round(library, computeJobCount(task, library), isWarmUp, options, database, processes);
    double value = task.measure(round);
    processes.endRound();
    System.err.printf(
        "%-15s %-13s %12s%s%n",
        task.getId(), library.id(), task.unit.format(value), isWarmUp ? " (warm-up)" : "");
    return value;
  }

  private int computeJobCount(Task task, Library library) {
    return options.scaleCount(Objects.requireNonNull(task.getJobCounts().get(library)));
  }

  private List<String> formatCells(Result result) {
    Task task = result.task();
    List<String> cells = new ArrayList<>(List.of(task.title));
    for (Library library : libraries) {
      Sample sample = result.samples().get(library);
      if (sample == null) {
        cells.add(ABSENT);
      } else {
        String jobCount = Unit.COUNT.format(computeJobCount(task, library));
        cells.add(sample.describe(task.unit) + " (" + jobCount + ")");
      }
    }
    OptionalDouble speedup = result.speedup();
    cells.add(speedup.isEmpty() ? ABSENT : Unit.RATIO.format(speedup.getAsDouble()));
    cells.add(Unit.COUNT.format(task.goal) + "×");
    cells.add(speedup.isEmpty() ? ABSENT : Unit.RATIO.format(speedup.getAsDouble() / task.goal));
    return cells;
  }
}
