package org.dbos4j.examples.agent;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/// A fake model that requests a stock lookup, fails once during its answer, and then answers.
final class ScriptedModel implements Model {
  private final AtomicBoolean hasFailed = new AtomicBoolean();

  @Override
  public Reply generateReply(List<String> conversation, Consumer<String> tokenConsumer)
      throws IOException {
    if (conversation.size() == 1) {
      emitTokens("Let me look that up.", tokenConsumer);
      return new StockLookup("kettle");
    }
    if (!hasFailed.getAndSet(true)) {
      emitTokens("The stock list", tokenConsumer);
      throw new IOException("Connection reset");
    }
    String answer = "The stock list says: " + conversation.getLast() + ".";
    emitTokens(answer, tokenConsumer);
    return new Answer(answer);
  }

  private static void emitTokens(String text, Consumer<String> tokenConsumer) {
    Pattern.compile("(?= )").splitAsStream(text).forEach(tokenConsumer);
  }
}
