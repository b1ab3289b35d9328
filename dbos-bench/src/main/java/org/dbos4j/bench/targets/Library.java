package org.dbos4j.bench.targets;

import module java.base;

import java.sql.SQLException;
import org.dbos4j.bench.harness.BenchmarkDatabase;
import org.dbos4j.bench.harness.BenchmarkOptions;
import org.dbos4j.bench.harness.Jvm;
import org.dbos4j.bench.harness.WorkerProcess;

/// The libraries under test: how to start each, and which tables hold its jobs.
public enum Library {
  DBOS4J("dbos4j", "task", "", "id"),
  GRAPHILE("Graphile Worker", "_private_jobs", "", "id"),
  DB_SCHEDULER("db-scheduler", "scheduled_tasks", "", "execution_time"),
  TRANSACT("DBOS Transact", "workflow_status", " WHERE status <> 'SUCCESS'", "created_at");

  public final String title;

  /// The table that workers claim from.
  public final String table;

  /// The table and `WHERE` clause that select unfinished jobs.
  public final String unfinishedRows;

  private final String insertionOrderColumn;

  Library(String title, String table, String unfinishedFilter, String insertionOrderColumn) {
    this.title = title;
    this.table = table;
    this.unfinishedRows = table + unfinishedFilter;
    this.insertionOrderColumn = insertionOrderColumn;
  }

  /// The name in `--libraries`.
  public String id() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  public static List<String> listIds() {
    return Stream.of(values()).map(Library::id).toList();
  }

  /// Returns the libraries that `ids` names or, if it is empty, all that are available.
  public static List<Library> select(List<String> ids) throws InterruptedException {
    if (!ids.isEmpty()) {
      return Stream.of(values()).filter(library -> ids.contains(library.id())).toList();
    }
    boolean hasNode = GraphileInstaller.hasNode();
    return Stream.of(values()).filter(library -> library != GRAPHILE || hasNode).toList();
  }

  public WorkerProcess start(
      BenchmarkOptions options, BenchmarkDatabase database, String... jvmFlags)
      throws IOException, InterruptedException {
    List<String> flags = new ArrayList<>(List.of(jvmFlags));
    if (this == DBOS4J) {
      flags.addAll(options.jvmFlags);
    }
    List<String> command =
        this == GRAPHILE
            ? GraphileInstaller.buildCommand(database.schema())
            : Jvm.buildCommand(options.jdk, flags, WorkerMain.class, name(), database.schema());
    return new WorkerProcess(title, command, database.url());
  }

  /// Returns the [System#nanoTime] by which the completion of every job was committed.
  public long awaitFinished(BenchmarkDatabase database) throws SQLException, InterruptedException {
    // The newest rows finish last, so a descending scan reads few dead rows.
    return database.awaitNoRows(unfinishedRows + " ORDER BY " + insertionOrderColumn + " DESC");
  }

  /// Checks that no job is unfinished, and that results and steps are stored if the library stores
  /// them.
  public void checkFinished(BenchmarkDatabase database, long workflowCount, long stepCount)
      throws SQLException, InterruptedException {
    awaitFinished(database);
    if (this == DBOS4J) {
      database.checkRowCount(workflowCount, "outcome WHERE status = 'SUCCESS'");
      database.checkRowCount(stepCount, "step WHERE name LIKE '%increment'");
    } else if (this == TRANSACT) {
      database.checkRowCount(workflowCount, "workflow_status WHERE status = 'SUCCESS'");
      database.checkRowCount(stepCount, "operation_outputs WHERE function_name = 'increment'");
    }
  }
}
