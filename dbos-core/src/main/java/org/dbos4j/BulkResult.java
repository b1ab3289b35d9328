package org.dbos4j;

import java.util.List;

/// The result of a bulk change. Descendants that were included are not counted.
///
/// @param skipped those that needed no change, or could not be changed
/// @param refusals the reasons, for the first 20 that could not be changed
public record BulkResult(long changed, long skipped, List<String> refusals) {
  public BulkResult {
    refusals = List.copyOf(refusals);
  }
}
