package org.dbos4j.internal.client;

import module java.base;

import org.dbos4j.DatabaseException;
import org.dbos4j.internal.codec.Codec;
import org.dbos4j.internal.db.task.HistoryRepository;
import org.dbos4j.internal.db.task.WorkflowLookup;
import org.dbos4j.internal.jdbc.Database;
import org.dbos4j.internal.model.CallResult;
import org.dbos4j.internal.model.WaitCondition;
import org.dbos4j.internal.util.Micros;
import org.dbos4j.internal.util.Preconditions;
import org.jspecify.annotations.Nullable;

/// Reads a workflow's stream a page at a time, and blocks for items that are not written yet.
public record StreamReader(
    Database database,
    HistoryRepository histories,
    WorkflowLookup lookup,
    ConditionPoller poller,
    Codec codec) {

  public Stream<Object> read(String workflowId, String key, Type type, long offset) {
    Preconditions.checkArgument(offset >= 0, "offset", "zero or positive", offset);
    WaitCondition first =
        new WaitCondition(
            lookup.getRowId(workflowId),
            workflowId,
            WaitCondition.getStreamSubject(Preconditions.checkName("key", key)),
            offset);
    return StreamSupport.stream(new ItemSpliterator(workflowId, first, type), false);
  }

  private final class ItemSpliterator extends Spliterators.AbstractSpliterator<Object> {
    private final String workflowId;
    private final Type type;
    private final Deque<HistoryRepository.OutputItem> page = new ArrayDeque<>();

    /// Null after the end of the stream.
    private @Nullable WaitCondition next;

    ItemSpliterator(String workflowId, WaitCondition first, Type type) {
      super(Long.MAX_VALUE, Spliterator.ORDERED | Spliterator.NONNULL);
      this.workflowId = workflowId;
      this.type = type;
      next = first;
    }

    @Override
    public boolean tryAdvance(Consumer<? super Object> action) {
      while (page.isEmpty() && next != null) {
        fetchPage(next);
      }
      HistoryRepository.OutputItem item = page.poll();
      if (item == null || item.value() == null) {
        next = null;
        return false;
      }
      action.accept(codec.decode(item.value(), type));
      return true;
    }

    private void fetchPage(WaitCondition condition) {
      CallResult result = poller.await(condition, Micros.NEVER);
      WorkflowExceptions.throwIfUnavailable(workflowId, result);
      if (!result.isSuccess()) {
        next = null;
        return;
      }
      try {
        page.addAll(
            database.withPollingPermit(() ->
                histories.readItems(
                    condition.targetRowId(), condition.subject(), condition.firstItem())));
      } catch (DatabaseException e) {
        if (!e.isOutage()) {
          throw e;
        }
      }
      if (!page.isEmpty()) {
        next =
            new WaitCondition(
                condition.targetRowId(),
                workflowId,
                condition.subject(),
                page.getLast().number() + 1);
      }
    }
  }
}
