package org.dbos4j.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import module java.base;

/// The allowlist of static files.
final class Assets {
  private record Asset(String contentType, String resource) {}

  private static final String UPLOT_DIRECTORY = "/META-INF/resources/webjars/uplot/1.6.30/dist/";
  private static final Map<String, Asset> ASSETS =
      Map.of(
          "/console.css", new Asset("text/css", "console.css"),
          "/console.js", new Asset("text/javascript", "console.js"),
          "/charts.js", new Asset("text/javascript", "charts.js"),
          "/icon.svg", new Asset("image/svg+xml", "icon.svg"),
          "/uplot.css", new Asset("text/css", UPLOT_DIRECTORY + "uPlot.min.css"),
          "/uplot.js", new Asset("text/javascript", UPLOT_DIRECTORY + "uPlot.iife.min.js"));

  private Assets() {}

  static Response load(String path) throws IOException {
    Asset asset = ASSETS.get(path);
    if (asset == null) {
      throw new HttpException(404, "There is no page at this URL.");
    }
    try (InputStream in =
        requireNonNull(Assets.class.getResourceAsStream(asset.resource), asset.resource)) {
      return new Response(200, asset.contentType, new String(in.readAllBytes(), UTF_8))
          .withHeader("Cache-Control", "private, max-age=60");
    }
  }
}
