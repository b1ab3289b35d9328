package org.dbos4j.libraries;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.dbos4j.WorkflowOptions.id;
import static org.dbos4j.libraries.ExceptionAssertions.CREDENTIAL;
import static org.dbos4j.libraries.ExceptionAssertions.describeChain;

import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.databind.ObjectMapper;
import jakarta.validation.ConstraintViolationException;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.dbos4j.Durable;
import org.dbos4j.Step;
import org.dbos4j.Workflow;
import org.dbos4j.WorkflowFailedException;
import org.dbos4j.tests.support.EventLog;
import org.dbos4j.tests.support.Node;
import org.dbos4j.tests.support.TestCluster;
import org.junit.jupiter.api.Test;
import org.springframework.http.HttpStatus;
import org.springframework.orm.ObjectOptimisticLockingFailureException;
import org.springframework.web.client.HttpClientErrorException;
import org.springframework.web.client.RestClient;
import org.springframework.web.server.ResponseStatusException;
import tools.jackson.core.exc.StreamReadException;
import tools.jackson.databind.json.JsonMapper;

/// A workflow catches the exceptions of libraries by type, on its first run and on replay.
class CatchByTypeTest extends TestCluster {
  private static final List<String> FAILURES =
      List.of("http", "status", "lock", "validation", "jackson2", "jackson3");

  static class Flows {
    final List<String> caughtChains = new CopyOnWriteArrayList<>();
    final List<String> thrownChains = new CopyOnWriteArrayList<>();
    final EventLog eventLog;

    Flows(EventLog eventLog) {
      this.eventLog = eventLog;
    }

    @Workflow
    String placeOrder(URI uri) throws IOException {
      List<String> branches = new ArrayList<>();
      for (String failure : FAILURES) {
        try {
          callLibrary(failure, uri);
        } catch (HttpClientErrorException.NotFound e) {
          branches.add(recordCatch(e, e.getStatusCode().value() + e.getResponseBodyAsString()));
        } catch (ResponseStatusException e) {
          branches.add(recordCatch(e, "status " + e.getStatusCode().value()));
        } catch (ObjectOptimisticLockingFailureException e) {
          branches.add(recordCatch(e, "stale " + e.getIdentifier()));
        } catch (ConstraintViolationException e) {
          branches.add(recordCatch(e, "invalid"));
        } catch (JsonParseException e) {
          branches.add(recordCatch(e, "line " + e.getLocation().getLineNr()));
        } catch (StreamReadException e) {
          branches.add(recordCatch(e, "row " + e.getLocation().getLineNr()));
        }
      }
      Durable.step("pause", () -> eventLog.record("pause"));
      return String.join(", ", branches);
    }

    @Workflow
    void failUncaught(URI uri) throws IOException {
      callLibrary("http", uri);
    }

    @Step
    void callLibrary(String failure, URI uri) throws IOException {
      try {
        switch (failure) {
          case "http" ->
              RestClient.create()
                  .get()
                  .uri(uri)
                  .headers(headers -> headers.setBearerAuth(CREDENTIAL))
                  .retrieve()
                  .toBodilessEntity();
          case "status" -> throw new ResponseStatusException(HttpStatus.GONE, "sold");
          case "lock" -> throw new ObjectOptimisticLockingFailureException(Flows.class, "a-1");
          case "validation" ->
              ParsingExceptionsTest.validate(new ParsingExceptionsTest.Payment(0, CREDENTIAL));
          case "jackson2" -> new ObjectMapper().readTree("\n}");
          default -> new JsonMapper().readTree("\n\n}");
        }
      } catch (IOException | RuntimeException e) {
        thrownChains.addAll(describeChain(e));
        throw e;
      }
    }

    private String recordCatch(Exception error, String branch) {
      caughtChains.addAll(describeChain(error));
      return branch;
    }
  }

  @Test
  void firstRunAndReplayCatchTheSameExceptions() throws IOException {
    ErrorServer server = closeAfterTest(new ErrorServer("{}"));
    Flows first = launch(Flows.class).flows();
    eventLog.blockAt("pause");
    dbos.start(() -> first.placeOrder(server.getUri("/404")), id("order"));
    eventLog.waitForEvent("pause");
    assertThat(first.caughtChains).isEqualTo(first.thrownChains);

    dbos.close();
    eventLog.release("pause");
    Node<Flows> second = launch(Flows.class);
    assertThat(dbos.handle("order", String.class).result())
        .isEqualTo("404{}, status 410, stale a-1, invalid, line 2, row 3");
    assertThat(second.flows().caughtChains).isEqualTo(first.thrownChains);
    assertThat(second.flows().thrownChains).isEmpty();
    assertThat(server.getRequestCount()).isEqualTo(1);
    assertThat(readStepValues()).isNotEmpty().noneMatch(value -> value.contains(CREDENTIAL));
  }

  @Test
  void uncaughtExceptionReachesTheCaller() throws IOException {
    ErrorServer server = closeAfterTest(new ErrorServer("{}"));
    Flows flows = launch(Flows.class).flows();
    var handle = dbos.start(() -> flows.failUncaught(server.getUri("/404")), id("order"));
    assertThatThrownBy(handle::result)
        .isInstanceOf(WorkflowFailedException.class)
        .cause()
        .isInstanceOfSatisfying(
            HttpClientErrorException.NotFound.class,
            error -> assertThat(error.getResponseBodyAsString()).isEqualTo("{}"));
  }

  private List<String> readStepValues() {
    return sql.queryStrings("SELECT value FROM step WHERE value IS NOT NULL");
  }
}
