package org.dbos4j;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/// A reason why an unfinished workflow cannot run now.
public sealed interface BlockReason {
  /// A clause in English, for people. Programs should test the type instead.
  String description();

  /// No executor of the application, or of the pinned version, is alive.
  record NoLiveExecutor(@Nullable String app, @Nullable String version) implements BlockReason {
    @Override
    public String description() {
      return "there is "
          + describeExecutor(version)
          + (app == null || version != null ? "" : " of '" + app + "'");
    }
  }

  /// No live executor serves the queue.
  record QueueNotServed(String queue, @Nullable String version) implements BlockReason {
    @Override
    public String description() {
      return describeExecutor(version) + " serves the queue '" + queue + "'";
    }
  }

  /// No live executor that serves the queue has registered the workflow.
  record WorkflowNotRegistered(
      String workflowName, @Nullable String queue, @Nullable String version)
      implements BlockReason {
    @Override
    public String description() {
      return describeExecutor(version)
          + (queue == null ? "" : " that serves the queue '" + queue + "'")
          + (" has registered '" + workflowName + "'");
    }
  }

  /// Every executor that could run the workflow has a retired version.
  record VersionRetired(String workflowName) implements BlockReason {
    @Override
    public String description() {
      return "only executors of retired versions could run '" + workflowName + "'";
    }
  }

  /// The queue is paused.
  record QueuePaused() implements BlockReason {
    @Override
    public String description() {
      return "the queue is paused";
    }
  }

  /// All concurrency slots of the queue, or of `key` if it is not null, are in use.
  record ConcurrencyLimitReached(int limit, @Nullable String key) implements BlockReason {
    @Override
    public String description() {
      return describeScope(key) + " is at its concurrency limit of " + limit;
    }
  }

  /// The rate limit of the queue, or of `key` if it is not null, has no permit left.
  record RateLimitReached(RateLimit limit, @Nullable String key) implements BlockReason {
    @Override
    public String description() {
      String period = limit.period().toString().substring(2).toLowerCase(Locale.ROOT);
      return describeScope(key) + " is at its rate limit of " + limit.count() + " in " + period;
    }
  }

  /// Every eligible executor runs `workerConcurrency` workflows of the queue.
  record WorkerConcurrencyReached(int limit) implements BlockReason {
    @Override
    public String description() {
      return "every executor is at the queue's workerConcurrency of " + limit;
    }
  }

  private static String describeExecutor(@Nullable String version) {
    return "no live executor" + (version == null ? "" : " of version '" + version + "'");
  }

  private static String describeScope(@Nullable String key) {
    return key == null ? "the queue" : "its key '" + key + "'";
  }
}
