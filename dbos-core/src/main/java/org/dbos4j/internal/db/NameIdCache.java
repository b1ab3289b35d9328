package org.dbos4j.internal.db;

import static java.util.Objects.requireNonNull;

import module java.base;

import org.dbos4j.DBOSException;
import org.dbos4j.internal.jdbc.Database;
import org.dbos4j.internal.jdbc.SqlFile;
import org.dbos4j.internal.jdbc.SqlTemplate;

/// Caches the IDs by which rows refer to workflow names, queues and versions. An ID never changes,
/// and an unknown name is inserted.
public final class NameIdCache {
  /// The name of the queue for workflows that are started without one.
  public static final String INTERNAL_QUEUE = "";

  private static final SqlFile SQL = SqlFile.load(NameIdCache.class);

  private final Database database;
  private final String app;
  private final Table types = new Table("workflow_type", Set.of());
  private final Table queues = new Table("queue", Set.of("per_app"));
  private final Table versions = new Table("version", Set.of("per_app"));

  private volatile boolean hadStaleIds;

  public NameIdCache(Database database, String app) {
    this.database = database;
    this.app = app;
  }

  public int getTypeId(String workflowName) {
    return types.getId(workflowName);
  }

  public int getQueueId(String queue) {
    return queues.getId(queue);
  }

  public int getVersionId(String version) {
    return versions.getId(version);
  }

  /// Fetches the IDs in one round trip.
  public void loadTypes(Collection<String> workflowNames) {
    types.load(workflowNames);
  }

  public void loadQueues(Collection<String> names) {
    queues.load(names);
  }

  /// Discards the IDs that a restore or failover has lost.
  ///
  /// @throws DBOSException if there have ever been any, because an executor keeps copies of them
  public void verifyIds() {
    for (Table table : List.of(types, queues, versions)) {
      if (table.discardStaleIds()) {
        hadStaleIds = true;
      }
    }
    if (hadStaleIds) {
      throw new DBOSException(
          "A restore or failover has lost a workflow name, queue or version that this process uses. It runs no workflow until it is restarted.");
    }
  }

  private final class Table {
    private final SqlTemplate insert;
    private final SqlTemplate select;
    private final Map<String, Integer> ids = new ConcurrentHashMap<>();

    Table(String table, Set<String> flags) {
      insert = SQL.getStatement("insert", flags, table);
      select = SQL.getStatement("select", flags, table);
    }

    int getId(String name) {
      Integer id = ids.get(name);
      if (id == null) {
        load(List.of(name));
        id = ids.get(name);
      }
      return requireNonNull(id);
    }

    boolean discardStaleIds() {
      Map<String, Integer> stale = new HashMap<>(ids);
      database.execute(
          select
              .with("app", app)
              .with("names", stale.keySet().toArray(String[]::new))
              .onRow(row -> stale.remove(row.getString("name"), row.getInt("id"))));
      stale.forEach(ids::remove);
      return !stale.isEmpty();
    }

    void load(Collection<String> names) {
      String[] array = names.toArray(String[]::new);
      database.execute(
          insert.with("app", app).with("names", array),
          select
              .with("app", app)
              .with("names", array)
              .onRow(row -> ids.put(row.getString("name"), row.getInt("id"))));
    }
  }
}
