package org.dbos4j.internal.jdbc.connect;

import java.util.ArrayList;
import java.util.List;
import org.dbos4j.DBOSException;

/// One of the servers that a URL lists.
///
/// @param host the name in the password file and in the server's certificate
/// @param address the name or IP address to connect to, which is `hostaddr` if that is set
record Server(String host, String address, String port) {
  /// Combines the comma-separated values of `host`, `hostaddr` and `port`, which may be empty.
  static List<Server> parseList(String hostList, String addressList, String portList) {
    String[] hosts = hostList.replaceAll("[\\[\\]]", "").split(",", -1);
    String[] addresses = addressList.replaceAll("[\\[\\]]", "").split(",", -1);
    String[] ports = portList.split(",", -1);
    int serverCount = hostList.isEmpty() ? addresses.length : hosts.length;
    if (!addressList.isEmpty() && addresses.length != serverCount) {
      throw new DBOSException(
          "hostaddr or PGHOSTADDR gives %s addresses for %s hosts of databaseUrl; give one each."
              .formatted(addresses.length, serverCount));
    }
    if (ports.length != 1 && ports.length != serverCount) {
      throw new DBOSException(
          "databaseUrl, with PGHOST and PGPORT, gives %s ports for %s hosts; give one, or one each."
              .formatted(ports.length, serverCount));
    }
    List<Server> servers = new ArrayList<>();
    for (int i = 0; i < serverCount; i++) {
      String host = getElement(hosts, i, getElement(addresses, i, "localhost"));
      servers.add(new Server(host, getElement(addresses, i, host), getElement(ports, i, "5432")));
    }
    return List.copyOf(servers);
  }

  private static String getElement(String[] values, int index, String defaultValue) {
    String value = values[values.length == 1 ? 0 : index];
    return value.isEmpty() ? defaultValue : value;
  }

  /// The address and port, as a URL contains them.
  @Override
  public String toString() {
    return (address.contains(":") ? "[" + address + "]" : address) + ":" + port;
  }
}
