package org.dbos4j.internal.management;

import static java.util.Objects.requireNonNull;

import module java.base;

import org.dbos4j.BulkResult;
import org.dbos4j.WorkflowStatus;
import org.dbos4j.internal.db.admin.RequeueOperation;
import org.dbos4j.internal.db.admin.ResumeCandidate;
import org.dbos4j.internal.util.Backoff;
import org.jspecify.annotations.Nullable;

/// Resumes and retries workflows, each with all the descendants that it needs or not at all. It
/// plans without locks, and [RequeueOperation] then changes only the workflows whose state is
/// unchanged.
record ResumeService(RequeueOperation requeue, boolean cascade, @Nullable String version) {
  private static final Duration CANCELLATION_WAIT_TIMEOUT = Duration.ofSeconds(30);

  /// A requested workflow, followed by the descendants that are requeued with it.
  private static final class WorkflowTree {
    final List<ResumeCandidate> members = new ArrayList<>();

    WorkflowTree(ResumeCandidate root) {
      members.add(root);
    }

    ResumeCandidate getRoot() {
      return members.getFirst();
    }

    /// A workflow that halted during its cancellation is resumed alone, and only to run its
    /// remaining compensations.
    boolean resumesCancellation() {
      return getRoot().cancelling() && getRoot().status() == WorkflowStatus.HALTED;
    }
  }

  BulkResult resume(List<Long> rowIds) {
    return requeueTrees(rowIds, "resumed", ResumeCandidate::isResumable);
  }

  BulkResult retry(List<Long> rowIds) {
    return requeueTrees(rowIds, "retried", ResumeCandidate::hasFailed);
  }

  private BulkResult requeueTrees(
      List<Long> rowIds, String verb, Predicate<ResumeCandidate> isApplicable) {
    long startNanos = System.nanoTime();
    long changedCount = 0;
    List<String> refusals = new ArrayList<>();
    List<Long> remaining = rowIds;
    for (Backoff backoff = new Backoff(); ; backoff.sleep()) {
      boolean mayWait =
          System.nanoTime() - startNanos < CANCELLATION_WAIT_TIMEOUT.toNanos()
              && !Thread.currentThread().isInterrupted();
      List<WorkflowTree> trees = new ArrayList<>();
      for (ResumeCandidate root : requeue.findCandidates(remaining, version)) {
        if (isApplicable.test(root)) {
          trees.add(new WorkflowTree(root));
        } else if (root.status().isFinished() || root.isResumable()) {
          refusals.add(formatRefusal(root, verb, describeWrongStatus(root)));
        }
      }
      if (cascade) {
        addDescendants(trees.stream().filter(tree -> !tree.resumesCancellation()).toList());
      }
      remaining = new ArrayList<>();
      List<WorkflowTree> ready = new ArrayList<>();
      for (WorkflowTree tree : trees) {
        String reason = findRejectionReason(tree, mayWait);
        if (reason != null) {
          refusals.add(formatRefusal(tree.getRoot(), verb, reason));
        } else if (!tree.resumesCancellation()
            && tree.members.stream().anyMatch(ResumeCandidate::cancelling)) {
          remaining.add(tree.getRoot().rowId());
        } else {
          ready.add(tree);
        }
      }
      Set<Long> requeued =
          requeue.requeue(ready.stream().flatMap(each -> each.members.stream()).toList());
      changedCount +=
          ready.stream().filter(tree -> requeued.contains(tree.getRoot().rowId())).count();
      if (remaining.isEmpty()) {
        return new BulkResult(changedCount, 0, refusals);
      }
    }
  }

  /// Adds, level by level, the descendants that were cancelled with a member, and the child whose
  /// failure failed a member.
  private void addDescendants(List<WorkflowTree> trees) {
    Map<Long, WorkflowTree> cancelled = new HashMap<>();
    Map<Long, WorkflowTree> awaited = new HashMap<>();
    trees.forEach(tree -> addToFrontier(tree.getRoot(), tree, cancelled, awaited));
    while (!cancelled.isEmpty() || !awaited.isEmpty()) {
      Map<Long, WorkflowTree> parents = Map.copyOf(cancelled);
      Map<Long, WorkflowTree> causes = Map.copyOf(awaited);
      cancelled.clear();
      awaited.clear();
      for (ResumeCandidate child : requeue.findAttachedChildren(parents.keySet(), version)) {
        WorkflowTree tree = requireNonNull(parents.get(child.parentRowId()));
        if (child.cancelledWithParent()) {
          tree.members.add(child);
        }
        // A cancellation cascades through finished workflows. One that was cancelled separately
        // stays cancelled.
        if (child.cancelledWithParent() || !child.isCancelled()) {
          cancelled.put(child.rowId(), tree);
        }
      }
      for (ResumeCandidate child : requeue.findCandidates(causes.keySet(), version)) {
        WorkflowTree tree = requireNonNull(causes.get(child.rowId()));
        if (child.hasFailed() || child.isResumable()) {
          tree.members.add(child);
          addToFrontier(child, tree, cancelled, awaited);
        }
      }
    }
  }

  private static void addToFrontier(
      ResumeCandidate member,
      WorkflowTree tree,
      Map<Long, WorkflowTree> cancelled,
      Map<Long, WorkflowTree> awaited) {
    if (member.isCancelled()) {
      cancelled.put(member.rowId(), tree);
    } else if (member.awaitedChildRowId() != null) {
      awaited.put(member.awaitedChildRowId(), tree);
    }
  }

  private @Nullable String findRejectionReason(WorkflowTree tree, boolean mayWait) {
    for (ResumeCandidate member : tree.members) {
      String subject =
          member.rowId() == tree.getRoot().rowId()
              ? "it"
              : "its descendant '" + member.workflowId() + "'";
      boolean cancelling = member.cancelling() && !tree.resumesCancellation();
      if (member.compensated() && (cancelling || member.status().isFinished())) {
        return subject
            + " has run compensations. Fork it from before the steps that they reverted.";
      }
      if (member.hasLaterEffects()) {
        return ("%s started a child, or sent or received a message, after the call that failed."
                + " Fork it from position %s.")
            .formatted(subject, member.failedPosition());
      }
      if (version != null && member.requestedVersionId() == null) {
        return "the application '%s' has never been launched with a version '%s'."
            .formatted(member.app(), version);
      }
      if (cancelling && !mayWait) {
        return subject
            + " is still being cancelled. Try again when it has ended; Workflows.explain(id) says why it has not.";
      }
    }
    return null;
  }

  private static String describeWrongStatus(ResumeCandidate root) {
    if (root.isResumable()) {
      return "it was cancelled, timed out or halted, and did not fail. Resume it.";
    }
    return root.hasFailed() ? "it failed. Retry it." : "it succeeded. Fork it to run it again.";
  }

  private static String formatRefusal(ResumeCandidate root, String verb, String reason) {
    return "Workflow '%s' cannot be %s: %s".formatted(root.workflowId(), verb, reason);
  }
}
