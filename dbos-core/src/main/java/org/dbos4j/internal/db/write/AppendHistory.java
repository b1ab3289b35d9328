package org.dbos4j.internal.db.write;

import module java.base;

import java.sql.SQLException;
import org.dbos4j.internal.db.ResultSets;
import org.dbos4j.internal.db.notify.Notification;
import org.dbos4j.internal.db.task.HistoryGuardCheck;
import org.dbos4j.internal.jdbc.BoundStatement;
import org.dbos4j.internal.jdbc.Session;
import org.dbos4j.internal.jdbc.SqlFile;
import org.dbos4j.internal.jdbc.SqlTemplate;
import org.dbos4j.internal.jdbc.batch.PendingWrite;
import org.dbos4j.internal.model.CallStatus;
import org.dbos4j.internal.model.Checkpoint;
import org.dbos4j.internal.model.ClaimState;
import org.dbos4j.internal.model.FencingToken;
import org.dbos4j.internal.model.HistoryEntry;
import org.dbos4j.internal.model.WaitCondition;
import org.dbos4j.internal.util.Micros;
import org.jspecify.annotations.Nullable;

/// The write that stores a [Checkpoint].
public final class AppendHistory extends PendingWrite {
  private static final SqlFile SQL = SqlFile.load(AppendHistory.class);
  private static final SqlTemplate APPEND = SQL.getStatement("append");
  private static final SqlTemplate APPEND_IF_ABSENT = SQL.getStatement("append", "may_exist");

  /// Sent for a checkpoint without entries, so that its token is still checked. It is not stored.
  private static final List<HistoryEntry> PLACEHOLDER =
      List.of(new HistoryEntry(0, 1, "", "", CallStatus.SUCCESS, null, 0, 0, Micros.NEVER));

  /// @param writeIndex the index of the write for its first entry, and -1 for the others
  private record Row(int writeIndex, FencingToken token, HistoryEntry entry) {}

  private record Fenced<T>(FencingToken token, T effect) {}

  private final Checkpoint checkpoint;
  private final long charCount;

  /// The write whose attempts and commit this one shares.
  PendingWrite carrier = this;

  private ClaimState claimState = ClaimState.HELD;

  AppendHistory(Checkpoint checkpoint) {
    this.checkpoint = checkpoint;
    long length =
        checkpoint.effect() instanceof Checkpoint.Output output ? getLength(output.value()) : 0;
    for (HistoryEntry entry : checkpoint.entries()) {
      length += getLength(entry.value());
    }
    charCount = length;
  }

  /// Writes the entries as the last statement of a transaction that the caller commits.
  public static ClaimState runInTransaction(Session session, Checkpoint checkpoint)
      throws SQLException {
    AppendHistory append = new AppendHistory(checkpoint);
    session.run(
        SQL.bind("prepare_user_commit"),
        HistoryGuardCheck.bind(checkpoint.guard().entries()),
        bindEntries(List.of(append)));
    return append.claimState;
  }

  static int getLength(@Nullable String value) {
    return value == null ? 0 : value.length();
  }

  ClaimState getClaimState() {
    return claimState;
  }

  @Override
  protected int getRowWeight() {
    return Math.max(1, checkpoint.entries().size());
  }

  @Override
  protected long getCharCount() {
    return charCount;
  }

  static void addTo(WriteBatch batch, List<AppendHistory> appends) {
    appends.sort(Comparator.comparingLong(append -> append.checkpoint.token().rowId()));
    appends.forEach(append -> batch.addGuard(append.checkpoint.guard()));
    batch.statements.add(bindEntries(appends));
    List<Fenced<Checkpoint.Output>> outputs = new ArrayList<>();
    List<Fenced<Checkpoint.Receipt>> receipts = new ArrayList<>();
    for (AppendHistory append : appends) {
      switch (append.checkpoint.effect()) {
        case Checkpoint.Output output ->
            outputs.add(new Fenced<>(append.checkpoint.token(), output));
        case Checkpoint.Receipt receipt ->
            receipts.add(new Fenced<>(append.checkpoint.token(), receipt));
        case null -> {}
      }
    }
    if (!outputs.isEmpty()) {
      addOutputs(batch, outputs);
    }
    if (!receipts.isEmpty()) {
      batch.statements.add(
          bindTokens("update_messages", receipts)
              .withTexts("topics", receipts, each -> each.effect.topic())
              .withLongs("numbers", receipts, each -> each.effect.messageNumber())
              .withTexts("states", receipts, each -> each.effect.status().name()));
    }
  }

  private static BoundStatement bindEntries(List<AppendHistory> appends) {
    List<Row> rows = new ArrayList<>(appends.size());
    boolean mayExist = false;
    for (int i = 0; i < appends.size(); i++) {
      AppendHistory append = appends.get(i);
      append.claimState = ClaimState.HELD;
      mayExist |= append.carrier.isRetry();
      int writeIndex = i;
      List<HistoryEntry> entries = append.checkpoint.entries();
      for (HistoryEntry entry : entries.isEmpty() ? PLACEHOLDER : entries) {
        rows.add(new Row(writeIndex, append.checkpoint.token(), entry));
        mayExist |= entry.attempt() == HistoryEntry.MARKER;
        writeIndex = -1;
      }
    }
    return (mayExist ? APPEND_IF_ABSENT : APPEND)
        .bind()
        .withInts("numbers", rows, Row::writeIndex)
        .withLongs("ids", rows, row -> row.token.rowId())
        .withLongs("claims", rows, row -> row.token.claim())
        .withInts("positions", rows, row -> row.entry.position())
        .withInts("attempts", rows, row -> row.entry.attempt())
        .withLongs("starts", rows, row -> row.entry.startedAtMicros())
        .withLongs("ends", rows, row -> row.entry.finishedAtMicros())
        .withTexts("kinds", rows, row -> row.entry.kind())
        .withTexts("names", rows, row -> row.entry.name())
        .withTexts("statuses", rows, row -> row.entry.status().name())
        .withTexts("values", rows, row -> row.entry.value())
        .withSparseLongs(
            "wakes",
            rows,
            row -> row.entry.wakeAtMicros() == Micros.NEVER ? 0 : row.entry.wakeAtMicros())
        .specializeFor(rows)
        .onRow(result ->
            appends.get(result.getInt("n")).claimState = ResultSets.getClaimState(result));
  }

  private static void addOutputs(WriteBatch batch, List<Fenced<Checkpoint.Output>> outputs) {
    batch.statements.add(
        bindTokens("insert_outputs", outputs)
            .withTexts("subjects", outputs, each -> each.effect.subject())
            .withLongs("numbers", outputs, each -> each.effect.number())
            .withInts("positions", outputs, each -> each.effect.position())
            .withTexts("values", outputs, each -> each.effect.value()));
    outputs.forEach(
        each -> batch.notifyAfterCommit(Notification.WORKFLOW_CHANGED, each.token.rowId()));
    // Workflows can wait for events, but not for streams.
    List<Fenced<Checkpoint.Output>> events =
        outputs.stream()
            .filter(each -> WaitCondition.isEventSubject(each.effect.subject()))
            .toList();
    if (!events.isEmpty()) {
      events.forEach(each -> batch.locks.addExclusive(each.token.rowId()));
      batch.wakeWaiters(
          events.stream().mapToLong(each -> each.token.rowId()).toArray(),
          events.stream().map(each -> each.effect.subject()).toArray(String[]::new));
    }
  }

  private static <T> BoundStatement bindTokens(String statement, List<Fenced<T>> items) {
    return SQL.bind(statement)
        .withLongs("ids", items, each -> each.token.rowId())
        .withLongs("claims", items, each -> each.token.claim());
  }
}
