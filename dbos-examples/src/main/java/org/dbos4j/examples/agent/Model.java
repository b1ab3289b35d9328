package org.dbos4j.examples.agent;

import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;

/// A language model. To use a real one, implement this over its API.
interface Model {
  /// The result of one turn: a tool call or the final answer.
  sealed interface Reply {}

  record StockLookup(String item) implements Reply {}

  record Answer(String text) implements Reply {}

  /// Passes each token to `tokenConsumer` as it is generated.
  Reply generateReply(List<String> conversation, Consumer<String> tokenConsumer) throws IOException;
}
