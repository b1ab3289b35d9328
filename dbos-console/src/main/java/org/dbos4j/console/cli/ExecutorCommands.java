package org.dbos4j.console.cli;

import org.dbos4j.ExecutorInfo;
import org.dbos4j.console.cli.io.Table;
import picocli.CommandLine.Command;

@Command(
    name = "executor",
    aliases = "executors",
    synopsisSubcommandLabel = "COMMAND",
    description = "Lists the processes that run workflows.")
record ExecutorCommands(Context context) {

  @Command(aliases = "ls", description = "Lists the processes that hold a lease.")
  void list() {
    context.printList(
        context.getClient().executors(),
        new Table<ExecutorInfo>("executors")
            .addColumn("ID", ExecutorInfo::executorId)
            .addColumn("APP", ExecutorInfo::app)
            .addColumn("VERSION", ExecutorInfo::version)
            .addColumn("PROCESS", ExecutorInfo::process)
            .addColumn("STATE", ExecutorCommands::describeState)
            .addColumn("STARTED", ExecutorInfo::startedAt)
            .addColumn("LAST SEEN", ExecutorInfo::renewedAt)
            .addColumn("QUEUES", ExecutorInfo::queues));
  }

  private static String describeState(ExecutorInfo executor) {
    if (!executor.alive()) {
      return "dead";
    }
    return executor.retired() ? "retired" : "alive";
  }
}
