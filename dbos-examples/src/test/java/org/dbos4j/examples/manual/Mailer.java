package org.dbos4j.examples.manual;

import java.io.IOException;

interface Mailer {
  void send(String address, String text) throws IOException;
}
