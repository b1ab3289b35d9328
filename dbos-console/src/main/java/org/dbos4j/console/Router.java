package org.dbos4j.console;

import module java.base;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import org.dbos4j.DBOSAccess;
import org.dbos4j.DBOSException;
import org.dbos4j.DatabaseException;
import org.dbos4j.WorkflowNotFoundException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Routes each request that passes [AuthFilter] to its page, action or static file.
final class Router implements HttpHandler {
  private static final Logger log = LoggerFactory.getLogger(Console.class);

  private final AuthFilter authFilter;
  private final Templates templates;
  private final StatisticsCache statistics;
  private final OverviewPage overview;
  private final FlashMessages flashMessages = new FlashMessages();
  private final ActionHandlers actions;
  private final DBOSAccess dbos;

  Router(DBOSAccess dbos, AuthFilter authFilter, Templates templates, Executor refreshExecutor) {
    this.authFilter = authFilter;
    this.templates = templates;
    statistics = new StatisticsCache(dbos, refreshExecutor);
    overview = new OverviewPage(dbos, statistics);
    actions = new ActionHandlers(dbos, statistics);
    this.dbos = dbos;
  }

  /// Loads the templates and statistics, to reduce the latency of the first request.
  void warmUp() {
    try {
      var _ = templates.render(200, overview.createView(""));
      var _ = statistics.versions.getValue();
    } catch (DBOSException e) {
      log.debug("Console warm-up failed", e);
    }
  }

  @Override
  public void handle(HttpExchange exchange) throws IOException {
    try (exchange) {
      Request request = new Request(exchange);
      Optional<Response> intercepted = authFilter.intercept(request);
      (intercepted.isPresent() ? intercepted.get() : respond(request)).send(exchange);
    }
  }

  private Response respond(Request request) throws IOException {
    try {
      return routeRequest(request);
    } catch (HttpException e) {
      return renderError(e.status, e);
    } catch (WorkflowNotFoundException e) {
      return renderError(404, e);
    } catch (DatabaseException e) {
      return renderError(503, e);
    } catch (DBOSException e) {
      return renderError(400, e);
    } catch (RuntimeException e) {
      log.error("Console request for {} failed", request.getPath(), e);
      return Response.ofText(500, "Internal error. See the console's log.");
    }
  }

  private Response routeRequest(Request request) throws IOException {
    var action = actions.findHandler(request.getPath());
    if (action != null) {
      if (!request.getMethod().equals("POST")) {
        return Response.ofText(405, "Use POST.").withHeader("Allow", "POST");
      }
      request.readForm();
      ActionHandlers.Result result = action.apply(request);
      String separator = result.redirectUrl().contains("?") ? "&" : "?";
      return Response.redirectTo(
          result.redirectUrl() + separator + "notice=" + flashMessages.add(result.message()));
    }
    if (!request.isGetOrHead()) {
      return Response.ofText(405, "Use GET or HEAD.").withHeader("Allow", "GET, HEAD");
    }
    View view = createView(request);
    String notice = flashMessages.get(request.getField("notice"));
    return view == null
        ? Assets.load(request.getPath())
        : templates.render(200, view.with("notice", notice));
  }

  private @Nullable View createView(Request request) {
    return switch (request.getPath()) {
      case "/" -> overview.createView(request.getField("range"));
      case "/workflows" -> WorkflowPages.createListView(dbos.workflows(), request);
      case "/workflow" -> WorkflowPages.createDetailView(dbos.workflows(), request);
      case "/queues" -> new View("queues").withCached("queues", statistics.queues.getValue());
      case "/schedules" -> new View("schedules").with("schedules", dbos.schedules().list());
      case "/executors" -> new View("executors").with("executors", dbos.executors());
      case "/versions" ->
          new View("versions").withCached("versions", statistics.versions.getValue());
      default -> null;
    };
  }

  private Response renderError(int status, RuntimeException cause) {
    return templates.render(
        status, new View("error").with("status", status).with("reason", cause.getMessage()));
  }
}
