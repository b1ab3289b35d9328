package org.dbos4j.internal.db;

import module java.base;

import org.dbos4j.internal.jdbc.BoundStatement;
import org.dbos4j.internal.jdbc.Database;
import org.dbos4j.internal.jdbc.SqlTemplate;
import org.dbos4j.internal.util.Micros;

/// The database's clock, advanced between readings by the JVM's monotonic clock. A reading is
/// already old when it arrives, so this clock lags slightly and is never ahead.
public final class DatabaseClock {

  private static final SqlTemplate READ = SharedSql.FILE.getStatement("read_clock");
  private static final long JUMP_THRESHOLD_MICROS = TimeUnit.MILLISECONDS.toMicros(50);

  private final List<Runnable> jumpListeners = new CopyOnWriteArrayList<>();
  private volatile long offsetMicros = Long.MIN_VALUE / 2;
  private long adjustedAtMicros = Long.MIN_VALUE;

  private final Database database;

  /// Reads the database's clock once.
  public DatabaseClock(Database database) {
    this.database = database;
    sync();
  }

  /// Reads the database's clock again, and returns the time.
  public Instant sync() {
    database.execute(createSyncStatement());
    return Micros.toInstant(getMicros());
  }

  public long getMicros() {
    return getLocalMicros() + offsetMicros;
  }

  public long getNanosUntil(long timeMicros) {
    return TimeUnit.MICROSECONDS.toNanos(timeMicros - getMicros());
  }

  /// Calls `listener` when the clock jumps forward, so that waits can be recomputed.
  public void onJump(Runnable listener) {
    jumpListeners.add(listener);
  }

  /// A statement that synchronizes this clock.
  public BoundStatement createSyncStatement() {
    long sentMicros = getLocalMicros();
    return READ.bind().onRow(row -> adjust(row.getLong(1), sentMicros));
  }

  private void adjust(long reading, long sentMicros) {
    if (updateOffset(reading, sentMicros)) {
      jumpListeners.forEach(Runnable::run);
    }
  }

  /// The true offset lies between two bounds, and the estimate changes only if it is outside them.
  /// Returns whether the clock jumped forward.
  private synchronized boolean updateOffset(long reading, long sentMicros) {
    long lowest = reading - getLocalMicros();
    long highest = reading - sentMicros;
    long before = offsetMicros;
    // A reading that was in flight during the last adjustment may predate a jump.
    if (before < lowest || (before > highest && sentMicros > adjustedAtMicros)) {
      offsetMicros = lowest;
      adjustedAtMicros = getLocalMicros();
    }
    return lowest - before > JUMP_THRESHOLD_MICROS;
  }

  private static long getLocalMicros() {
    return System.nanoTime() / 1000;
  }
}
