package org.dbos4j.chaos.harness;

import com.zaxxer.hikari.HikariDataSource;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Duration;
import org.dbos4j.Config;
import org.dbos4j.DBOS;
import org.dbos4j.DBOSException;
import org.dbos4j.chaos.support.PostgresCluster;

/// The main class of a worker JVM, which runs [BankWorkflows] until standard input is closed.
public final class WorkerMain {
  static final String READY = "Launched";

  private WorkerMain() {}

  /// The arguments are the JDBC URL, `executorId`, `appVersion` and the log directory.
  public static void main(String[] arguments) throws Exception {
    Config config =
        PostgresCluster.createConfig(
                arguments[0] + "&ApplicationName=" + ProcessHandle.current().pid())
            .executorId(arguments[1])
            .appVersion(arguments[2])
            .leaseDuration(Duration.ofSeconds(1))
            .maxLoadedWorkflows(200)
            .build();
    try (EffectLog log = new EffectLog(Path.of(arguments[3]));
        HikariDataSource secondDatabase =
            createPool(HarnessSchema.toSecondDatabaseUrl(arguments[0]));
        DBOS dbos = new DBOS(config)) {
      EffectRecorder recorder = new EffectRecorder(log, config.appVersion());
      dbos.addListener(recorder);
      dbos.register(BankWorkflows.class, dbos, recorder, secondDatabase);
      while (!tryLaunch(dbos)) {
        Thread.sleep(100);
      }
      System.out.println(READY);
      System.in.transferTo(OutputStream.nullOutputStream());
      recorder.markClosing();
    }
  }

  /// The pool starts on first use, even if the database is unavailable.
  private static HikariDataSource createPool(String url) {
    HikariDataSource pool = new HikariDataSource();
    pool.setJdbcUrl(url);
    pool.setMaximumPoolSize(2);
    pool.setConnectionTimeout(1000);
    pool.setInitializationFailTimeout(-1);
    return pool;
  }

  /// `launch` fails while the database is unavailable, and a process supervisor would retry it.
  private static boolean tryLaunch(DBOS dbos) {
    try {
      dbos.launch();
      return true;
    } catch (DBOSException e) {
      System.out.println("Launch failed, retrying: " + e.getMessage());
      return false;
    }
  }
}
