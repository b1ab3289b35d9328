package org.dbos4j;

import java.util.List;
import org.dbos4j.internal.engine.ClientRuntime;
import org.dbos4j.internal.util.Preconditions;
import org.jspecify.annotations.Nullable;

/// The queues in the database, whichever processes declare them.
public final class Queues {
  private final DBOSAccess owner;
  private final @Nullable String app;

  Queues(DBOSAccess owner, @Nullable String app) {
    this.owner = owner;
    this.app = app;
  }

  /// A view of one application's queues, for a client without an `appName`.
  public Queues of(String appName) {
    return new Queues(owner, Preconditions.checkName("appName", appName));
  }

  /// By application and name. It scans every unfinished workflow.
  public List<QueueInfo> list() {
    return getRuntime().createInspector().readBacklog(app).listQueues();
  }

  /// @throws DBOSException if no application has such a queue, or more than one that the caller
  ///   sees
  public QueueControl get(String name) {
    int id = getRuntime().createCatalogQuery().getQueue(getRuntime().getScope(app), name).id();
    return new QueueControl(owner, name, id);
  }

  private ClientRuntime getRuntime() {
    return owner.getRuntimeOutsideWorkflow("Inspecting or changing a queue");
  }
}
