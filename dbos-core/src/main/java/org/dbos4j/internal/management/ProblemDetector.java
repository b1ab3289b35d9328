package org.dbos4j.internal.management;

import module java.base;

import org.dbos4j.BlockReason;
import org.dbos4j.Problem;
import org.dbos4j.WorkflowStatus;
import org.dbos4j.internal.db.search.BacklogStatistics;
import org.dbos4j.internal.db.search.BacklogStatistics.Group;
import org.dbos4j.internal.db.search.ExecutorSnapshot;
import org.jspecify.annotations.Nullable;

/// Finds the unfinished workflows that cannot make progress without an operator.

final class ProblemDetector {
  /// What the workflows of one problem have in common.
  private record Cause(
      Problem.Kind kind, @Nullable String app, @Nullable String version, String description) {}

  private ProblemDetector() {}

  static List<Problem> findProblems(BacklogStatistics backlog) {
    Map<Cause, List<Group>> byCause = new HashMap<>();
    for (Group group : backlog.groups()) {
      Cause cause = findCause(group, backlog.executors());
      if (cause != null) {
        byCause.computeIfAbsent(cause, _ -> new ArrayList<>()).add(group);
      }
    }
    return byCause.entrySet().stream()
        .map(entry -> toProblem(entry.getKey(), entry.getValue()))
        .sorted(Comparator.comparing(Problem::kind).thenComparing(Problem::description))
        .toList();
  }

  private static @Nullable Cause findCause(Group group, ExecutorSnapshot executors) {
    if (group.status() == WorkflowStatus.HALTED) {
      return new Cause(Problem.Kind.HALTED, group.app(), null, "");
    }
    // A direct call runs in the process that made it, and a delayed workflow needs no executor yet.
    boolean needsExecutor =
        group.status() != WorkflowStatus.RUNNING && group.status() != WorkflowStatus.DELAYED;
    Optional<BlockReason> blockReason =
        executors.findBlockReason(
            group.app(), group.version(), group.queue(), group.workflowName());
    return switch (blockReason.orElse(null)) {
      case BlockReason.NoLiveExecutor reason when group.version() != null ->
          new Cause(Problem.Kind.STRANDED, group.app(), group.version(), reason.description());
      case BlockReason reason when needsExecutor ->
          new Cause(Problem.Kind.UNSERVED, group.app(), null, reason.description());
      case null, default -> null;
    };
  }

  private static Problem toProblem(Cause cause, List<Group> groups) {
    long count = BacklogStatistics.sumCounts(groups.stream());
    List<String> blockedQueues =
        groups.stream()
            .filter(Group::holdsSlots)
            .map(group -> String.valueOf(group.queue()))
            .distinct()
            .sorted()
            .toList();
    String app = cause.app == null ? "no application" : "'" + cause.app + "'";
    String subject =
        count == 1
            ? "1 workflow of " + app + " is"
            : String.format(Locale.ROOT, "%,d workflows of %s are", count, app);
    String slots =
        blockedQueues.isEmpty()
            ? ""
            : ", holding concurrency slots in '" + String.join("', '", blockedQueues) + "'";
    String description =
        switch (cause.kind) {
          case HALTED ->
              subject
                  + " halted. Call Workflows.explain(id), fix the cause, then call Workflows.resume(id).";
          case STRANDED ->
              "%s stranded%s: %s. Launch one, or move the workflows to another version."
                  .formatted(subject, slots, cause.description);
          case UNSERVED ->
              "%s unserved%s: %s. Launch an executor that can run the workflows, or cancel them."
                  .formatted(subject, slots, cause.description);
        };
    return new Problem(cause.kind, cause.app, cause.version, count, blockedQueues, description);
  }
}
