package org.dbos4j.examples.crawler;

import java.io.IOException;
import java.io.PrintStream;
import java.net.http.HttpClient;
import java.util.List;
import org.dbos4j.Config;
import org.dbos4j.DBOS;
import org.dbos4j.examples.crawler.Crawler.Page;

/// Serves a small site on the loopback address and crawls it with a `concurrency` of 4.
public final class CrawlerExample {
  private CrawlerExample() {}

  public static void run(Config config, PrintStream out) throws IOException {

    try (LoopbackSite site = new LoopbackSite();
        DBOS dbos = new DBOS(config)) {
      Crawler crawler = registerCrawler(dbos);
      dbos.launch();

      List<Page> visited = crawler.crawl(site.getHomeUrl());
      visited.forEach(page -> out.println("  " + page.status() + " " + page.url()));
      out.println("pages=" + visited.size() + ", requests=" + site.getRequestCount());
    }
  }

  static Crawler registerCrawler(DBOS dbos) {
    HttpClient http = HttpClient.newBuilder().proxy(HttpClient.Builder.NO_PROXY).build();
    return dbos.register(Crawler.class, http, dbos.queue("pages").concurrency(4).register());
  }
}
