package dev.bobbin.itests.rig;

import static dev.bobbin.itests.rig.Patience.await;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.openqa.selenium.By;
import org.openqa.selenium.Cookie;
import org.openqa.selenium.Keys;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.WebDriverException;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.WindowType;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;

/** Headless Chromium at a cluster's console. It leaves a picture of each page that it is asked to. */
public final class Browser implements AutoCloseable {
    private static final int WIDE = 1400;
    private static final int NARROW = 390;

    /** Whether to keep the pictures of {@link #inspect}. */
    private static final boolean KEEPS_PICTURES = Boolean.getBoolean("pictures");

    private final Path folder = Workspace.folder("browser");
    private final ChromeDriver driver;
    private final URI console;

    public Browser(URI console) {
        this(console, Map.of());
    }

    /** With more variables and options for Chromium. */
    public Browser(URI console, Map<String, String> environment, String... more) {
        this.console = console;
        ChromeOptions options = new ChromeOptions()
                .setBinary(Command.require("chromium").toFile())
                .addArguments(
                        "--headless",
                        "--disable-dev-shm-usage",
                        "--disable-background-networking",
                        "--no-proxy-server",
                        "--window-size=1400,1100",
                        "--user-data-dir=" + folder.resolve("profile"))
                .addArguments(more);
        if (System.getProperty("user.name").equals("root")) {
            // Chromium refuses to start its sandbox as root.
            options.addArguments("--no-sandbox");
        }
        driver = new ChromeDriver(
                new ChromeDriverService.Builder()
                        .usingDriverExecutable(Command.require("chromedriver").toFile())
                        .withEnvironment(environment)
                        .build(),
                options);
    }

    public void open(String path) {
        driver.get(
                path.startsWith("/#")
                        ? console.resolve("/") + path.substring(1)
                        : console.resolve(path).toString());
    }

    /** Goes on in a new tab, which has no token and no history, and closes all others. */
    public void reset() {
        Set<String> before = driver.getWindowHandles();
        String fresh = driver.switchTo().newWindow(WindowType.TAB).getWindowHandle();
        before.forEach(tab -> driver.switchTo().window(tab).close());
        driver.switchTo().window(fresh);
    }

    public void back() {
        driver.navigate().back();
    }

    public void reload() {
        driver.navigate().refresh();
    }

    public String address() {
        return String.valueOf(driver.getCurrentUrl());
    }

    /** Presses Enter on the button or link that has this label or else this text, once it is there. An open dialog has the only ones. */
    public void push(String label) {
        withControl(label, control -> control.sendKeys(Keys.ENTER));
    }

    /** The second click goes to whatever is then at the same place. */
    public void doubleClick(String label) {
        withControl(
                label,
                control ->
                        new Actions(driver, Duration.ZERO).doubleClick(control).perform());
    }

    private void withControl(String label, Consumer<WebElement> use) {
        String find = """
                return [...(document.querySelector('dialog[open]') ?? document).querySelectorAll('button:enabled, a, summary')]
                    .find(control => (control.ariaLabel ?? control.textContent) === arguments[0])""";
        await("the control " + label)
                .ignoreExceptionsInstanceOf(WebDriverException.class)
                .untilAsserted(() -> {
                    Object control = driver.executeScript(find, label);
                    assertThat(control).as(this::text).isNotNull();
                    use.accept((WebElement) control);
                });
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

    /** Pushes a control that saves a file, and returns that once it is whole. */
    public Path download(String label) {
        Path saved = Workspace.folder("downloads");
        driver.executeCdpCommand(
                "Browser.setDownloadBehavior", Map.of("behavior", "allow", "downloadPath", saved.toString()));
        push(label);
        return await("the download")
                .until(
                        () -> Disk.list(saved),
                        files -> files.size() == 1 && !files.get(0).toString().matches(".*(\\.crdownload|/\\.[^/]*)"))
                .get(0);
    }

    /** Those that scripts cannot see too, for every port of the page's host. */
    public Set<Cookie> cookies() {
        return driver.manage().getCookies();
    }

    /** Agrees to the browser's own question, on a page that is not the console's. */
    public void confirm() {
        driver.switchTo().alert().accept();
    }

    public String text() {
        return String.valueOf(script("return document.body.innerText"));
    }

    public void awaitText(String... parts) {
        awaitIn("body", parts);
    }

    /** The text of all the elements that match, a line each. */
    public String textOf(String selector) {
        return String.valueOf(driver.executeScript(
                "return [...document.querySelectorAll(arguments[0])].map(each => each.innerText).join('\\n')",
                selector));
    }

    public void awaitIn(String selector, String... parts) {
        awaitAfterUpdates(() -> assertThat(textOf(selector)).contains(parts));
    }

    public void awaitGone(String part) {
        awaitAfterUpdates(() -> assertThat(text()).doesNotContain(part));
    }

    /** The console updates when it comes into view, so there is no need to wait out its pause. */
    private void awaitAfterUpdates(Runnable assertion) {
        await("the page").ignoreExceptionsInstanceOf(WebDriverException.class).untilAsserted(() -> {
            try {
                assertion.run();
            } catch (AssertionError notYet) {
                script("document.dispatchEvent(new Event('visibilitychange'))");
                throw notYet;
            }
        });
    }

    /** Fails if the page scrolls sideways, on a wide screen or a narrow one. With {@code -Dpictures=true}, photographs both, light and dark. */
    public void inspect(String name) throws IOException {
        await("the page's first update")
                .until(() ->
                        script("return document.querySelector('main').ariaBusy").equals("false"));
        for (int width : List.of(NARROW, WIDE)) {
            resize(width, 900);
            assertThat((List<?>) script("""
                            return [document.documentElement, ...document.querySelectorAll('section, dialog[open], #notices')]
                                .filter(each => each.scrollWidth > each.clientWidth).map(each => each.innerText.slice(0, 100))"""))
                    .as("What scrolls sideways on %s at %d px", name, width)
                    .isEmpty();
            for (String scheme : KEEPS_PICTURES ? List.of("dark", "light") : List.<String>of()) {
                driver.executeCdpCommand(
                        "Emulation.setEmulatedMedia",
                        Map.of("features", List.of(Map.of("name", "prefers-color-scheme", "value", scheme))));
                resize(
                        width,
                        Math.min(3000, ((Number) script("return document.documentElement.scrollHeight")).intValue()));
                photograph(name + "-" + width + "-" + scheme);
            }
        }
        driver.executeCdpCommand("Emulation.clearDeviceMetricsOverride", Map.of());
    }

    /** Returns once the page has been drawn at that size. */
    public void resize(int width, int height) {
        driver.executeCdpCommand(
                "Emulation.setDeviceMetricsOverride",
                Map.of("width", width, "height", height, "deviceScaleFactor", 1, "mobile", false));
        script("return new Promise(drawn => requestAnimationFrame(() => requestAnimationFrame(drawn)))");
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

    public Path photograph(String name) throws IOException {
        return Files.write(folder.resolve(name + ".png"), driver.getScreenshotAs(OutputType.BYTES));
    }

    @Override
    public void close() {
        driver.quit();
    }
}
