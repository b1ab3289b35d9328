package org.dbos4j.console;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.dbos4j.testkit.TestDatabase;
import org.dbos4j.testkit.WithPostgres;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.condition.EnabledIf;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.logging.LogType;

/// The pages in headless Chromium.
@WithPostgres
@EnabledIf("org.dbos4j.console.Chromium#isInstalled")
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class BrowserTest {
  private TestShop shop;
  private ChromeDriver browser;

  @BeforeAll
  void startBrowser(TestDatabase database) {
    shop = new TestShop(database);
    browser = Chromium.start();
    browser.manage().timeouts().implicitlyWait(Duration.ofSeconds(60));
    browser.get(shop.console.link().toString());
  }

  @AfterAll
  void close() {
    try {
      browser.quit();
    } finally {
      shop.close();
    }
  }

  /// The log contains script errors and any attempt to load from another origin.
  @AfterEach
  void assertBrowserLogIsEmpty() {
    assertThat(browser.manage().logs().get(LogType.BROWSER).getAll()).isEmpty();
  }

  @Test
  void overviewDrawsChartsAndRefreshes() {
    openPage("/");
    assertThat(browser.findElements(By.cssSelector(".chart canvas"))).hasSize(3);
    shop.queue.pause();
    try {
      shop.queue.enqueue(() -> shop.orders.echo("enqueued"));
      waitForElement("//*[@id='attention']//li[contains(., 'paused with 1 enqueued')]");
      waitForElement("//*[@id='series'][contains(@data-depth, '1')]");
    } finally {
      shop.queue.resume();
    }
  }

  @Test
  void everySectionOpensAndColorSchemesDiffer() {
    for (String section : List.of("Queues", "Schedules", "Executors", "Versions")) {
      browser.findElement(By.linkText(section)).click();
      waitForElement("//main[.//h1='" + section + "']//td");
    }
    assertThat(getBackgroundColor("light")).isNotEqualTo(getBackgroundColor("dark"));
  }

  @Test
  void markupIsEscapedFromSearchToRetry() {
    var payment = shop.runFailingPayment(TestShop.MARKUP, TestShop.MARKUP);
    openPage("/workflows");
    pressKeys("/", "<img", Keys.ENTER);
    waitForElement("//a[.='Clear the search']");
    browser.findElement(By.cssSelector("td a.id")).sendKeys(Keys.ENTER);
    assertThat(waitForElement("//h1/span[@class='mono']").getDomProperty("textContent"))
        .isEqualTo(TestShop.MARKUP);
    assertThat(browser.executeScript("return document.querySelector('main img')")).isNull();

    shop.bankAvailable.set(true);
    waitForElement("//button[.='Retry']").sendKeys(Keys.ENTER);
    waitForElement("//*[@class='notice'][starts-with(., 'Retrying')]");
    assertThat(shop.dbos.handle(payment.id(), String.class).result()).isEqualTo("paid");
  }

  @Test
  void workflowIsCancelledResumedAndForkedByKeyboard() {
    shop.startApproval("order");
    openPage("/workflow?id=order");
    focusElement("//button[.='Cancel']");
    pressKeys(Keys.ENTER);
    browser.switchTo().alert().accept();
    waitForElement("//*[@class='notice'][.='Cancelled.']");
    shop.dbos.handle("order", String.class).resultAsync().exceptionally(_ -> "").join();

    openPage("/workflow?id=order");
    focusElement("//button[.='Resume']");
    pressKeys(Keys.ENTER);
    waitForElement("//*[@class='notice'][.='Resumed.']");

    focusElement("//summary[.='Fork']");
    pressKeys(Keys.ENTER, Keys.TAB, "0", Keys.TAB, "copy", Keys.ENTER);
    waitForElement("//h1/span[.='copy']");
    assertThat(shop.dbos.workflows().get("copy").forkedFrom()).isEqualTo("order");
  }

  private void openPage(String url) {
    browser.get(shop.console.link().resolve(url).toString());
  }

  private WebElement waitForElement(String xpath) {
    return browser.findElement(By.xpath(xpath));
  }

  /// Finds and focuses atomically, because a refresh may replace an element that has no focus.
  private void focusElement(String xpath) {
    waitForElement(xpath);
    browser.executeScript(
        "document.evaluate(arguments[0], document).iterateNext().focus({focusVisible: true})",
        xpath);
  }

  private void pressKeys(CharSequence... keys) {
    new Actions(browser).sendKeys(keys).perform();
  }

  private String getBackgroundColor(String scheme) {
    var features = List.of(Map.of("name", "prefers-color-scheme", "value", scheme));
    browser.executeCdpCommand("Emulation.setEmulatedMedia", Map.of("features", features));
    return waitForElement("//body").getCssValue("background-color");
  }
}
