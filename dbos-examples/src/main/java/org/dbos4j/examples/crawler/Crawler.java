package org.dbos4j.examples.crawler;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.dbos4j.Durable;
import org.dbos4j.Queue;
import org.dbos4j.Step;
import org.dbos4j.Workflow;
import org.dbos4j.WorkflowHandle;

/// Crawls one site breadth-first, with a child workflow for each page.
class Crawler {
  record Page(URI url, int status, List<URI> links) {}

  private static final Pattern LINK = Pattern.compile("href=\"(/\\w[\\w/-]*)\"");

  private final HttpClient http;
  private final Queue pageQueue;

  Crawler(HttpClient http, Queue pageQueue) {
    this.http = http;
    this.pageQueue = pageQueue;
  }

  // snippet: crawler-workflow
  @Workflow
  List<Page> crawl(URI homeUrl) {
    List<Page> visited = new ArrayList<>();
    Set<URI> seen = new LinkedHashSet<>(List.of(homeUrl));
    List<URI> level = List.of(homeUrl);
    while (!level.isEmpty()) {
      List<WorkflowHandle<Page>> children =
          pageQueue.enqueueAll(level, this::visitPage); // One commit.
      level = new ArrayList<>();
      for (WorkflowHandle<Page> child : Durable.asCompleted(children)) {
        Page page = child.result();
        visited.add(page);
        page.links().stream().filter(seen::add).forEach(level::add);
      }
    }
    return visited;
  }

  @Workflow
  Page visitPage(URI url) throws IOException, InterruptedException {
    return fetchPage(url);
  }

  // end snippet

  @Step(maxAttempts = 3, delayMillis = 100, timeoutMillis = 30_000)
  Page fetchPage(URI url) throws IOException, InterruptedException {
    HttpResponse<String> response =
        http.send(HttpRequest.newBuilder(url).build(), HttpResponse.BodyHandlers.ofString());
    if (response.statusCode() >= 500) {
      throw new IOException(url + " returned HTTP status " + response.statusCode());
    }
    List<URI> links =
        LINK.matcher(response.body()).results().map(link -> url.resolve(link.group(1))).toList();
    return new Page(url, response.statusCode(), links);
  }
}
