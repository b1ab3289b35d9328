package org.dbos4j.internal.queue;

import java.util.concurrent.TimeUnit;
import org.dbos4j.internal.model.QueuePosition;
import org.jspecify.annotations.Nullable;

/// Where to start scanning a ready queue, whose head is full of claimed or dead rows until a vacuum
/// removes them.
///
/// The low watermark is exact. A transaction takes its ID before it takes a sequence number, so
/// once all transactions older than a horizon have ended, no row can appear before the horizon's
/// sequence number. A task that is enqueued again takes a new number. A poll from the very head
/// still verifies the watermark every second.
///
/// The cursor is where the last full claim ended. It can skip a row that commits late, so only
/// queues without limits use it. They return to the watermark twice a second, and whenever a claim
/// is not full.
final class ScanCursor {
  private static final long CURSOR_TTL_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

  private QueuePosition lowWatermark = QueuePosition.HEAD;
  private @Nullable QueuePosition cursor;
  private int lastPriority;
  private long restartedAtNanos;

  QueuePosition getLowWatermark() {
    return lowWatermark;
  }

  QueuePosition getStart(boolean strict) {
    long nowNanos = System.nanoTime();
    if (cursor != null && !strict && nowNanos - restartedAtNanos < CURSOR_TTL_NANOS) {
      return cursor;
    }
    cursor = null;
    restartedAtNanos = nowNanos;
    return lowWatermark;
  }

  /// Returns whether a claim that was not full must be repeated from the low watermark.
  boolean onClaim(@Nullable QueuePosition last, boolean full) {
    boolean usedCursor = cursor != null;
    cursor = full ? last : null;
    if (last != null) {
      lastPriority = last.priority();
    }
    return usedCursor && !full;
  }

  /// @param head the first task that the poll found
  /// @param safeSequenceNumber no row before it can still appear; null if that is unknown
  void onPoll(@Nullable QueuePosition head, @Nullable Long safeSequenceNumber) {
    if (safeSequenceNumber != null) {
      lowWatermark =
          head == null
              ? new QueuePosition(lastPriority, safeSequenceNumber)
              : new QueuePosition(
                  head.priority(), Math.min(head.sequenceNumber(), safeSequenceNumber));
    } else if (head != null
        && head.priority() == lowWatermark.priority()
        && head.sequenceNumber() < lowWatermark.sequenceNumber()) {
      lowWatermark = head;
    }
  }
}
