package org.dbos4j.examples.crawler;

import java.io.IOException;
import org.dbos4j.DBOS;
import org.dbos4j.Schedule;

/// A small site and a schedule that crawls it every 15 seconds.
public final class CrawlerWorkload implements AutoCloseable {
  private final LoopbackSite site = new LoopbackSite();

  /// Registers the workflows and their queue. Call it before [DBOS#launch()].
  public CrawlerWorkload(DBOS dbos) throws IOException {
    CrawlerExample.registerCrawler(dbos);
  }

  public Schedule createSchedule() {
    return Schedule.of("recrawl", "*/15 * * * * *", "Crawler.crawl").arguments(site.getHomeUrl());
  }

  @Override
  public void close() {
    site.close();
  }
}
