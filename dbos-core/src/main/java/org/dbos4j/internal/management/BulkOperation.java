package org.dbos4j.internal.management;

import module java.base;

import org.dbos4j.BulkResult;
import org.dbos4j.Listing;
import org.dbos4j.internal.db.search.WorkflowSearch;

/// Applies a change to the matches of a search, in bounded batches.
final class BulkOperation {
  /// Changes a batch of workflows. It need not count those that it skips.
  interface Change {
    BulkResult apply(List<Long> rowIds);
  }

  private static final int BATCH_SIZE = 500;
  private static final int MAX_REFUSALS = 20;

  private BulkOperation() {}

  static BulkResult apply(WorkflowSearch search, Change change, LongConsumer progress) {
    long processedCount = 0;
    long changedCount = 0;
    List<String> refusals = new ArrayList<>();
    String after = null;
    do {
      Listing<Long> page = search.findPageOfExisting(after);
      List<Long> rowIds = page.items();
      for (int from = 0; from < rowIds.size(); from += BATCH_SIZE) {
        List<Long> batch = rowIds.subList(from, Math.min(rowIds.size(), from + BATCH_SIZE));
        // The page may have become stale while the earlier batches ran.
        BulkResult result = change.apply(from == 0 ? batch : search.filter(batch));
        changedCount += result.changed();
        result.refusals().stream().limit(MAX_REFUSALS - refusals.size()).forEach(refusals::add);
        processedCount += batch.size();
        progress.accept(processedCount);
      }
      after = page.next();
    } while (after != null);
    return new BulkResult(changedCount, processedCount - changedCount, refusals);
  }
}
