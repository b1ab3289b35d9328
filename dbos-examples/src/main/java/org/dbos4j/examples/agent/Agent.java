package org.dbos4j.examples.agent;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.dbos4j.Durable;
import org.dbos4j.Step;
import org.dbos4j.Workflow;
import org.dbos4j.examples.agent.Model.Answer;
import org.dbos4j.examples.agent.Model.Reply;
import org.dbos4j.examples.agent.Model.StockLookup;

/// Runs a model's tool calls until it returns an answer. A checkpointed turn is never repeated.
class Agent {
  /// One token of a turn. `index` 0 starts an attempt, which replaces earlier attempts of `turn`.
  record Token(int turn, int index, String text) {}

  private static final int MAX_TURNS = 10;

  private final Model model;
  private final Map<String, Integer> stock;

  Agent(Model model, Map<String, Integer> stock) {
    this.model = model;
    this.stock = stock;
  }

  @Workflow
  String ask(String question) throws IOException {
    List<String> conversation = new ArrayList<>(List.of(question));
    for (int turn = 1; turn <= MAX_TURNS; turn++) {
      switch (generateReply(turn, conversation)) {
        case StockLookup(String item) -> conversation.add(lookUpStock(item));
        case Answer(String text) -> {
          return text;
        }
      }
    }
    throw new IllegalStateException("No answer within MAX_TURNS=" + MAX_TURNS);
  }

  // snippet: agent-step
  @Step(maxAttempts = 3, delayMillis = 100)
  Reply generateReply(int turn, List<String> conversation) throws IOException {
    AtomicInteger index = new AtomicInteger();
    return model.generateReply(
        conversation,
        text -> Durable.writeStream("tokens", new Token(turn, index.getAndIncrement(), text)));
  }

  // end snippet

  @Step
  String lookUpStock(String item) {
    return item + ", " + stock.getOrDefault(item, 0) + " left";
  }
}
