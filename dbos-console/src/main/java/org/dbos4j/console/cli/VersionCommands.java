package org.dbos4j.console.cli;

import static org.dbos4j.console.cli.io.ValueFormatter.formatWorkflowCount;

import java.util.List;
import java.util.Map;
import org.dbos4j.VersionInfo;
import org.dbos4j.Versions;
import org.dbos4j.console.cli.io.CommandException;
import org.dbos4j.console.cli.io.NameResolver;
import org.dbos4j.console.cli.io.Table;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    name = "version",
    aliases = "versions",
    synopsisSubcommandLabel = "COMMAND",
    description = "Lists and retires an application's versions, and moves their workflows.")
record VersionCommands(Context context) {
  private static final String NAME_HELP = "The version's name.";

  @Command(aliases = "ls", description = "Lists versions, newest first.")
  void list() {
    context.printList(
        getVersions().list(),
        new Table<VersionInfo>("versions")
            .addColumn("NAME", VersionInfo::name)
            .addColumn("APP", VersionInfo::app)
            .addColumn("LAUNCHED", VersionInfo::firstLaunchedAt)
            .addColumn("RETIRED", VersionInfo::retired)
            .addColumn("PROCESSES", VersionInfo::liveProcesses)
            .addColumn("UNFINISHED", VersionInfo::unfinished));
  }

  @Command(description = "Lets a version finish its pinned workflows, but claim no others.")
  void retire(@Parameters(paramLabel = "VERSION", description = NAME_HELP) String name) {
    createResolver().resolve(name);
    getVersions().retire(name);
    context.printResult(Map.of("name", name, "retired", true), "Retired version " + name + ".");
  }

  @Command(description = "Lets a retired version claim new workflows again.")
  void unretire(@Parameters(paramLabel = "VERSION", description = NAME_HELP) String name) {
    createResolver().resolve(name);
    getVersions().unretire(name);
    context.printResult(Map.of("name", name, "retired", false), "Unretired version " + name + ".");
  }

  @Command(description = "Pins the unfinished workflows of one version to another.")
  void move(
      @Parameters(index = "0", paramLabel = "FROM", description = "Source version.") String from,
      @Parameters(index = "1", paramLabel = "TO", description = "The target version.") String to) {
    NameResolver<VersionInfo> resolver = createResolver();
    VersionInfo source = resolver.resolve(from);
    List<VersionInfo> appVersions =
        resolver.items().stream().filter(version -> version.app().equals(source.app())).toList();
    if (createResolver(appVersions).resolve(to).equals(source)) {
      throw CommandException.ofUsage("FROM and TO must differ, but both are '" + to + "'.");
    }
    long movedCount = 0;
    if (source.unfinished() > 0) {
      context.confirm(
          "This will move up to %s from %s to %s. A workflow whose history does not match the new code is halted."
              .formatted(formatWorkflowCount(source.unfinished()), from, to));
      movedCount =
          getVersions().move(from, to, context.terminal.trackProgress(source.unfinished()));
    }
    context.printChangedCount("Moved", movedCount);
  }

  private NameResolver<VersionInfo> createResolver() {
    return createResolver(getVersions().list());
  }

  private static NameResolver<VersionInfo> createResolver(List<VersionInfo> versions) {
    return new NameResolver<>("version", versions, VersionInfo::name, VersionInfo::app);
  }

  private Versions getVersions() {
    return context.getClient().versions();
  }
}
