package dev.bobbin.itests.rig;

import static dev.bobbin.itests.rig.Patience.await;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.openqa.selenium.By;
import org.openqa.selenium.Cookie;
import org.openqa.selenium.Keys;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.WebDriverException;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;

/** Headless Chromium at a cluster's console. It leaves a picture of each page that it is asked to. */
public final class Browser implements AutoCloseable {
    private final Path folder = Workspace.folder("browser");
    private final ChromeDriver driver;
    private final URI console;

    public Browser(URI console) {
        this.console = console;
        ChromeOptions options = new ChromeOptions()
                .setBinary(Command.require("chromium").toFile())
                .addArguments(
                        "--headless",
                        "--disable-dev-shm-usage",
                        "--disable-background-networking",
                        "--no-proxy-server",
                        "--window-size=1400,1100",
                        "--user-data-dir=" + folder.resolve("profile"));
        if (System.getProperty("user.name").equals("root")) {
            // Chromium refuses to start its sandbox as root.
            options.addArguments("--no-sandbox");
        }
        driver = new ChromeDriver(
                new ChromeDriverService.Builder()
                        .usingDriverExecutable(Command.require("chromedriver").toFile())
                        .build(),
                options);
    }

    public void open(String path) {
        driver.get(console.resolve(path).toString());
    }

    /** Sends keys to an element, once it is there. */
    public void type(String selector, CharSequence... keys) {
        await(selector).ignoreExceptionsInstanceOf(WebDriverException.class).until(() -> {
            driver.findElement(By.cssSelector(selector)).sendKeys(keys);
            return true;
        });
    }

    /** Sends keys to whatever has the focus. */
    public void press(CharSequence... keys) {
        driver.switchTo().activeElement().sendKeys(keys);
    }

    /** At the console, by keyboard. */
    public void signIn(String token, String greeting) {
        type("#sign", Keys.ENTER);
        press(token, Keys.ENTER);
        awaitText(greeting);
    }

    /** Follows a link that opens a tab, and goes on there. */
    public void openInTab(String selector) {
        Set<String> before = driver.getWindowHandles();
        type(selector, Keys.ENTER);
        await("a new tab").until(() -> driver.getWindowHandles().size() > before.size());
        driver.getWindowHandles().stream().filter(tab -> !before.contains(tab)).forEach(driver.switchTo()::window);
    }

    /** Those that scripts cannot see too, for every port of the page's host. */
    public Set<Cookie> cookies() {
        return driver.manage().getCookies();
    }

    public void confirm() {
        driver.switchTo().alert().accept();
    }

    public String text() {
        return String.valueOf(script("return document.body.innerText"));
    }

    public void awaitText(String... parts) {
        await("the page")
                .ignoreExceptionsInstanceOf(WebDriverException.class)
                .untilAsserted(() -> assertThat(text()).contains(parts));
    }

    public Object script(String source) {
        return driver.executeScript(source);
    }

    /** What scripts have thrown, and what the page's own security policy has blocked. */
    public List<String> faults() {
        return driver.manage().logs().get(LogType.BROWSER).getAll().stream()
                .map(LogEntry::getMessage)
                .filter(message -> !message.contains("the server responded with a status of 4"))
                .toList();
    }

    public void photograph(String name) throws IOException {
        Files.write(folder.resolve(name + ".png"), driver.getScreenshotAs(OutputType.BYTES));
    }

    @Override
    public void close() {
        driver.quit();
    }
}
