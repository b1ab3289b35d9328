package org.dbos4j;

/// A setting of [Config] or [ClientConfig] has an invalid value.
public final class InvalidSettingException extends DBOSException {
  private static final long serialVersionUID = 1;

  private final String setting;
  private final String reason;

  public InvalidSettingException(String setting, String reason) {
    super(setting + " " + reason);
    this.setting = setting;
    this.reason = reason;
  }

  /// The name of the builder method, such as `maxConnections`.
  public String setting() {
    return setting;
  }

  /// The message without the name of the setting.
  public String reason() {
    return reason;
  }
}
