package outside;

import java.time.Instant;
import java.util.List;
import org.dbos4j.Config;
import org.dbos4j.DBOS;
import org.dbos4j.Durable;
import org.dbos4j.Queue;
import org.dbos4j.Step;
import org.dbos4j.Workflow;

public class Main {
  public record Page(String url, int size, Instant fetched) {}

  @Step(maxAttempts = 2)
  public Page fetch(String url) {
    Durable.idempotencyKey(); // Throws unless this call was intercepted as a step.
    return new Page(url, url.length(), Instant.now());
  }

  @Workflow
  public int crawl(List<String> urls) {
    return urls.stream().mapToInt(url -> fetch(url).size()).sum();
  }

  public static void main(String[] args) {
    Config config = Config.fromEnv("outside").toBuilder().schema(args[0]).appVersion("1").build();
    try (DBOS dbos = new DBOS(config)) {
      Main crawler = dbos.register(Main.class);
      Queue queue = dbos.queue("crawls").concurrency(2).register();
      dbos.launch();
      int size = queue.enqueue(() -> crawler.crawl(List.of("a", "bcd"))).result();
      System.out.println("Crawled " + size + " in module " + DBOS.class.getModule().getName());
    }
  }
}
