package org.dbos4j.examples.manual;

import java.io.IOException;
import java.time.Duration;
import org.dbos4j.Durable;
import org.dbos4j.Step;
import org.dbos4j.Workflow;

// snippet: signups-class
class Signups {
  private final Mailer mailer;

  Signups(Mailer mailer) {
    this.mailer = mailer;
  }

  @Workflow
  String welcome(String address, Duration delay) throws IOException {
    sendMail(address, "Welcome!");
    Durable.sleep(delay); // A long sleep holds no thread and survives restarts.
    sendMail(address, "How is it going?");
    return "welcomed " + address;
  }

  @Step(maxAttempts = 3)
  void sendMail(String address, String text) throws IOException {
    mailer.send(address, text);
  }
}

  // end snippet
