package org.dbos4j.examples.agent;

import java.io.PrintStream;
import java.util.Map;
import org.dbos4j.Config;
import org.dbos4j.DBOS;
import org.dbos4j.Schedule;
import org.dbos4j.WorkflowHandle;
import org.dbos4j.examples.agent.Agent.Token;

/// Asks the agent a question, and prints its tokens as they are written.
public final class AgentExample {
  private AgentExample() {}

  public static void run(Config config, PrintStream out) {
    try (DBOS dbos = new DBOS(config)) {
      Agent agent = dbos.register(Agent.class, new ScriptedModel(), Map.of("kettle", 7));
      dbos.launch();

      // snippet: agent-read
      WorkflowHandle<String> handle = dbos.start(() -> agent.ask("Do we have kettles?"));
      dbos.readStream(handle.id(), "tokens", Token.class).forEach(token -> printToken(token, out));
      // end snippet
      out.println("\n\nanswer: " + handle.result());
    }
  }

  /// Registers the agent and returns a schedule that runs it every 5 seconds.
  public static Schedule registerAgent(DBOS dbos) {
    dbos.register(Agent.class, new ScriptedModel(), Map.of("kettle", 7));
    return Schedule.of("stock-check", "*/5 * * * * *", "Agent.ask")
        .arguments("Do we have kettles?");
  }

  private static void printToken(Token token, PrintStream out) {
    out.print((token.index() == 0 ? "\nturn " + token.turn() + ": " : "") + token.text());
    out.flush();
  }
}
