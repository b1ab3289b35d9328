package org.dbos4j.internal.db.search;

import module java.base;

import java.sql.ResultSet;
import java.sql.SQLException;
import org.dbos4j.Activity;
import org.dbos4j.internal.db.AppScope;
import org.dbos4j.internal.db.SharedSql;
import org.dbos4j.internal.jdbc.BoundStatement;
import org.dbos4j.internal.jdbc.Database;
import org.dbos4j.internal.jdbc.SqlFile;
import org.dbos4j.internal.util.Micros;
import org.dbos4j.internal.util.Preconditions;

/// Counts recent outcomes by their finish time, at a bounded cost.
///
/// No index contains that time. The most recently created outcomes are therefore counted through
/// the existing indexes, and the rest are estimated from a sample of the table's pages. A table of
/// up to 16 MB is read completely.
public final class ActivityQuery {
  private static final int MAX_BUCKETS = 10_000;
  private static final double SAMPLE_BYTES = 16 << 20;
  private static final SqlFile SQL = SharedSql.load(ActivityQuery.class);

  private record TableSize(long nowMicros, long bytes) {}

  private record Count(long bucket, boolean succeeded, boolean sampled, long count) {}

  private ActivityQuery() {}

  public static List<Activity> countLatest(
      Database database, AppScope scope, Duration bucketWidth, int buckets) {
    long widthMicros = Micros.of(Preconditions.checkPositive("bucket", bucketWidth));
    TableSize table =
        database
            .list(
                SQL.bind("read_table_size"),
                row -> new TableSize(row.getLong("now"), row.getLong("bytes")))
            .getFirst();
    Preconditions.checkArgument(
        buckets >= 1 && buckets <= MAX_BUCKETS && buckets - 1 <= table.nowMicros / widthMicros,
        "buckets",
        "between 1 and " + MAX_BUCKETS + ", and not reach back before 1970",
        buckets);
    long sinceMicros = (table.nowMicros / widthMicros - (buckets - 1)) * widthMicros;
    double scale = Math.max(1, table.bytes / SAMPLE_BYTES);
    BoundStatement query =
        scope
            .bind(SQL.bind("count"))
            .with("since", sinceMicros)
            .with("width", widthMicros)
            .with("percent", (float) (100 / scale));
    long[] succeeded = new long[buckets];
    long[] failed = new long[buckets];
    boolean[] estimated = new boolean[buckets];
    for (Count each : database.list(query, ActivityQuery::readCount)) {
      int bucket = (int) Math.min(buckets - 1, each.bucket);
      long[] series = each.succeeded ? succeeded : failed;
      series[bucket] += each.sampled ? Math.round(each.count * scale) : each.count;
      estimated[bucket] |= each.sampled && scale > 1;
    }
    return IntStream.range(0, buckets)
        .mapToObj(i ->
            new Activity(
                Micros.toInstant(sinceMicros + i * widthMicros),
                succeeded[i],
                failed[i],
                estimated[i]))
        .toList();
  }

  private static Count readCount(ResultSet row) throws SQLException {
    return new Count(
        row.getLong("bucket"),
        row.getBoolean("succeeded"),
        row.getBoolean("sampled"),
        row.getLong("count"));
  }
}
