package org.dbos4j.console;

import java.io.File;
import java.util.Optional;
import java.util.logging.Level;
import java.util.stream.Stream;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.logging.LogType;
import org.openqa.selenium.logging.LoggingPreferences;

/// The headless browser on the PATH. Nothing is downloaded.
final class Chromium {
  private Chromium() {}

  static boolean isInstalled() {
    boolean installed =
        findExecutable("chromium").isPresent() && findExecutable("chromedriver").isPresent();
    if (!installed) {
      System.out.println(
          "The browser tests are skipped: chromium or chromedriver is not on the PATH.");
    }
    return installed;
  }

  static ChromeDriver start() {
    ChromeOptions options =
        new ChromeOptions()
            .setBinary(findExecutable("chromium").orElseThrow())
            .addArguments(
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--disable-dev-shm-usage",
                "--window-size=1280,900");
    if (System.getProperty("user.name").equals("root")) {
      options.addArguments("--no-sandbox"); // Chromium does not start as root otherwise.
    }
    LoggingPreferences logs = new LoggingPreferences();
    logs.enable(LogType.BROWSER, Level.WARNING);
    options.setCapability(ChromeOptions.LOGGING_PREFS, logs);
    File driver = findExecutable("chromedriver").orElseThrow();
    return new ChromeDriver(
        new ChromeDriverService.Builder().usingDriverExecutable(driver).build(), options);
  }

  private static Optional<File> findExecutable(String program) {
    return Stream.of(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator, -1))
        .map(directory -> new File(directory, program))
        .filter(File::canExecute)
        .findFirst();
  }
}
